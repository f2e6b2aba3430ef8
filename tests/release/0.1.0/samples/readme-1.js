import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const saxpy = gpu.kernel(`
  @group(0) @binding(0) var<uniform> a: f32;
  @group(0) @binding(1) var<storage> x: array<f32>;
  @group(0) @binding(2) var<storage, read_write> y: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] += a * x[id.x]; }
  }`);

const x = gpu.from([1, 2, 3, 4]);
const y = gpu.zeros("f32", 4);
saxpy.launch({ a: 2, x, y }, { threads: 4 });
console.log(await y.read()); // prints: 2, 4, 6, 8

const product = gpu.gemm(x, y, { m: 2, n: 2, k: 2 });
console.log(await product.read()); // prints: 14, 20, 30, 44
gpu.dispose();
