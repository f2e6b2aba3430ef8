import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry" });
const tail = gpu.scope(() => {
  const all = gpu.from([1, 2, 3, 4]);
  const tail = gpu.empty("f32", 2);
  tail.copyFrom(all.view(2));
  return tail;
});
console.log(gpu.stats().handles); // prints: 1
console.log(await tail.read()); // prints: 3, 4
