import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const [x, copy, other] = [gpu.zeros("f32", 1), gpu.zeros("f32", 1), gpu.from([7])];
gpu
  .kernel(
    `@group(0) @binding(0) var<storage, read_write> x: f32;
  @compute @workgroup_size(1) fn main() { x = misspelt; }`,
  )
  .launch({ x }, { threads: 1 });
copy.copyFrom(x);

const error = await copy.read().catch((error) => error);
console.log([error.code, error.diagnostics[0].line]); // prints: compile, 2
console.log(await other.read()); // prints: 7
copy.fill(1);
console.log(await copy.read()); // prints: 1
gpu.dispose();
