import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", builtins: "cpu" });
const [depths, indices] = [gpu.from([0.5, 2, 1]), gpu.from([0, 1, 2], "u32")];
gpu.sort(depths, { values: indices, descending: true });
console.log(await indices.read()); // prints: 1, 2, 0
