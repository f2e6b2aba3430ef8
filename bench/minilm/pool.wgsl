// Each sentence's embedding is the sum of its tokens' rows, scaled to unit length.

// The first row of each sentence, and then the number of rows.
@group(0) @binding(0) var<storage> starts: array<u32>;
@group(0) @binding(1) var<storage> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> embeddings: array<f32>;

@compute @workgroup_size(THREADS)
fn pool(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let sentence = group.x;

  // Sum each column.
  var sums: array<f32, COLUMNS_PER_THREAD>;
  var squares = 0.0;
  for (var i = 0u; i < COLUMNS_PER_THREAD; i++) {
    for (var row = starts[sentence]; row < starts[sentence + 1]; row++) {
      sums[i] += x[row * HIDDEN + i * THREADS + thread];
    }
    squares += sums[i] * sums[i];
  }

  // Scale to unit length.
  let scale = inverseSqrt(row_sum(squares, thread));
  for (var i = 0u; i < COLUMNS_PER_THREAD; i++) {
    embeddings[sentence * HIDDEN + i * THREADS + thread] = sums[i] * scale;
  }
}
