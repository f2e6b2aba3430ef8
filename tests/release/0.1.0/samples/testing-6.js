import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry" });
const x = gpu.from([1, 2, 3, 4]);
const { launches, peakBytes } = await gpu.rehearse(() => {
  const y = gpu.empty("f32", 4);
  gpu.elementwise("y = x * x;", { x, y });
  gpu.elementwise("x = x + y;", { x, y });
});
console.log([launches, peakBytes]); // prints: 2, 16
console.log(await x.read()); // prints: 1, 2, 3, 4
