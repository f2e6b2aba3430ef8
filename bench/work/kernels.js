// The kernels that both Sluice and the hand-written contender launch.

export const WORKGROUP_SIZE = 256;

/** y = x + b, or y = a * x + b. */
export const addWgsl = (withNumber = false) => `
  @group(0) @binding(0) var<storage, read> x: array<f32>;
  @group(0) @binding(1) var<storage, read_write> y: array<f32>;
  @group(0) @binding(2) var<storage, read> b: array<f32>;
  ${withNumber ? "@group(0) @binding(3) var<uniform> a: f32;" : ""}
  @compute @workgroup_size(${WORKGROUP_SIZE}) fn add(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] = ${withNumber ? "a * " : ""}x[id.x] + b[id.x]; }
  }`;

/** Four elements a thread. */
export const COPY_WGSL = `
  @group(0) @binding(0) var<storage, read> x: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> y: array<vec4f>;
  @compute @workgroup_size(${WORKGROUP_SIZE}) fn copy(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] = x[id.x]; }
  }`;
