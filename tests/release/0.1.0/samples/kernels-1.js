import { createRuntime } from "sluice-gpu";

const gpu = await createRuntime();
const module = gpu.module(`
  override FACTOR = 2.0;
  @group(0) @binding(0) var<storage, read_write> x: array<f32>;
  @compute @workgroup_size(1) fn count(@builtin(global_invocation_id) id: vec3u) { x[id.x] = f32(id.x); }
  @compute @workgroup_size(1) fn scale(@builtin(global_invocation_id) id: vec3u) { x[id.x] *= FACTOR; }`);
const count = module.kernel("count");
const scale = module.kernel("scale", { constants: { FACTOR: 10 } });
await module.compile();

const x = gpu.empty("f32", 3);
count.launch({ x }, { threads: 3 });
scale.launch({ x }, { threads: 3 });
console.log(await x.read()); // prints: 0, 10, 20
gpu.dispose();
