import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const wgsl = `
  override SIZE: u32;
  @group(0) @binding(0) var<storage, read_write> x: array<f32>;
  @compute @workgroup_size(SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&x)) { x[id.x] *= 2; }
  }`;
const double = gpu.tunable({
  name: "double",
  configs: { SIZE: [32, 64, 4096] },
  run: (constants, { x }) => gpu.kernel(wgsl, { constants }).launch({ x }, { threads: x.length }),
});

const x = gpu.from([1, 2, 3]);
const { results } = await double.tune({ x });
console.log(results.map(({ status }) => status)); // prints: ok, ok, failed
double.run({ x });
console.log(await x.read()); // prints: 2, 4, 6
gpu.dispose();
