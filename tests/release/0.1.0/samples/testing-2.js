import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime({
  backend: "dry",
  builtins: "cpu",
  standIns: { scale: ({ a, x }) => x.set(x.map((value) => a * value)) },
});
const x = gpu.from([1, 2, 3]);
gpu.elementwise("x = a * x;", { a: 10, x }, { label: "scale" });
console.log(await gpu.scan(x).read()); // prints: 10, 30, 60
