@group(0) @binding(0) var<storage, read> x: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> y: array<vec4u>;

@compute @workgroup_size(128)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  y[id.x] = x[id.x];
}
