@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var<storage, read> samples: array<f32>;
@group(0) @binding(2) var<storage, read_write> powers: array<f32>;

@compute @workgroup_size(256)
fn power(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&samples)) {
    let amplified = gain * samples[id.x];
    powers[id.x] = amplified * amplified;
  }
}
