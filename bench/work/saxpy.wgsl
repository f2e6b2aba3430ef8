// The factor is in a struct because WgslExec cannot read a uniform that is a bare scalar.
struct Scale { a: f32 }

@group(0) @binding(0) var<uniform> scale: Scale;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

// All three sizes are given because WgslExec reads a lone 256 as 2 × 5 × 6.
@compute @workgroup_size(256, 1, 1)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&y)) {
    y[id.x] = scale.a * x[id.x] + y[id.x];
  }
}
