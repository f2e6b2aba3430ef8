// y = GAIN * x + shift.

override GAIN = 1.0;

@group(0) @binding(0) var<uniform> shift: f32;
@group(0) @binding(1) var<storage> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(256)
fn add_number(@builtin(global_invocation_id) id: vec3u) {
  y[id.x] = GAIN * x[id.x] + shift;
}
