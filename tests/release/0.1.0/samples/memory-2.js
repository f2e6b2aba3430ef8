import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", flush: { lockedBuffers: 8 } });
const latest = gpu.zeros("f32", 3);
for (let round = 0; round < 1000; round++) gpu.scope(() => latest.copyFrom(gpu.from([round, 0, 0])));
console.log(gpu.stats().buffersCreated); // prints: 8
