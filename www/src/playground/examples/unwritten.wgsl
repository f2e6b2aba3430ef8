@group(0) @binding(0) var<storage, read> today: array<f32>;
@group(0) @binding(1) var<storage, read_write> total: array<f32>;

@compute @workgroup_size(64)
fn add(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&total)) { return; }
  total[id.x] += today[id.x];
}
