import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", builtins: "cpu" });
const x = gpu.from([1, 5, 2, 9, 3, 4]);
console.log(await gpu.reduce(x, "sum").read()); // prints: 24
console.log(await gpu.reduce(x, "argmax", { segment: 3 }).read()); // prints: 1, 0
