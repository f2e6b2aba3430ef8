// Adds one to every element, so that a result tells how many launches have run.

@group(0) @binding(0) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(256)
fn increment(@builtin(global_invocation_id) id: vec3u) {
  y[id.x] += 1;
}
