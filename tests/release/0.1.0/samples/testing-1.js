import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry" });
const x = gpu.from([1, 2, 3]);
gpu.elementwise("x = 2 * x;", { x });
console.log(await x.read().catch((error) => error.code)); // prints: not-executed
