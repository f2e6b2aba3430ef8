@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

// Each element becomes the mean of itself and its neighbours.
@compute @workgroup_size(64)
fn soften(@builtin(global_invocation_id) id: vec3u) {
  let n = arrayLength(&x);
  if (id.x >= n) { return; }
  let left = x[max(id.x, 1) - 1];
  let right = x[min(id.x + 1, n)];
  y[id.x] = (left + x[id.x] + right) / 3;
}
