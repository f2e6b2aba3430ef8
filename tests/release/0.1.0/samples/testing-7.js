import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({ backend: "dry", unexecuted: "zeros" });
const { entries } = await gpu.trace(() => {
  const x = gpu.from([1, 2, 3]);
  gpu.elementwise("x = 2 * x;", { x }, { label: "double" });
  return x.read();
});
const commands = entries.filter(({ kind }) => kind !== "submit");
console.log(commands.map((entry) => entry.label ?? entry.kind)); // prints: write, double, read
