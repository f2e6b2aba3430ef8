import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry" });
gpu.scope(() => void gpu.from([1, 2, 3]));
gpu.zeros("f32", 1024).label = "weights";
console.log(gpu.liveBuffers().map(({ label }) => label)); // prints: weights
console.log(gpu.stats().collected); // prints: 0
