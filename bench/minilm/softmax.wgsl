// The softmax of each row, in place.

@group(0) @binding(0) var<uniform> width: u32;
@group(0) @binding(1) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(THREADS)
fn softmax(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * width + thread;
  let end = (group.x + 1) * width;

  // Subtracting the largest value keeps `exp` from overflowing.
  var largest = -3e38;
  for (var i = first; i < end; i += THREADS) { largest = max(largest, x[i]); }
  largest = row_maximum(largest, thread);

  var total = 0.0;
  for (var i = first; i < end; i += THREADS) { total += exp(x[i] - largest); }
  total = row_sum(total, thread);

  for (var i = first; i < end; i += THREADS) { x[i] = exp(x[i] - largest) / total; }
}
