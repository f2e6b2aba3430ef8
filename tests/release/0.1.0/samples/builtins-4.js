import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", builtins: "cpu" });
const x = gpu.from([1, 2, 3]);
console.log(await gpu.scan(x).read()); // prints: 1, 3, 6
gpu.scan(x, { exclusive: true, out: x });
console.log(await x.read()); // prints: 0, 1, 3
