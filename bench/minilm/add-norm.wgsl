// x = LayerNorm(y + bias), or with RESIDUAL, LayerNorm(x + y + bias).

override RESIDUAL = true;

@group(0) @binding(0) var<storage, read_write> x: array<f32>;
@group(0) @binding(1) var<storage> y: array<f32>;
@group(0) @binding(2) var<storage> bias: array<f32>;
@group(0) @binding(3) var<storage> gamma: array<f32>;
@group(0) @binding(4) var<storage> beta: array<f32>;

@compute @workgroup_size(THREADS)
fn add_norm(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = group.x * HIDDEN;

  // Add the inputs, and find their mean.
  var values: array<f32, COLUMNS_PER_THREAD>;
  var sum = 0.0;
  for (var i = 0u; i < COLUMNS_PER_THREAD; i++) {
    let column = i * THREADS + thread;
    values[i] = y[row + column] + bias[column];
    if RESIDUAL { values[i] += x[row + column]; }
    sum += values[i];
  }
  let mean = row_sum(sum, thread) / f32(HIDDEN);

  // Centre them, and find their variance.
  var squares = 0.0;
  for (var i = 0u; i < COLUMNS_PER_THREAD; i++) {
    values[i] -= mean;
    squares += values[i] * values[i];
  }
  let scale = inverseSqrt(row_sum(squares, thread) / f32(HIDDEN) + 1e-12);

  // Scale and shift.
  for (var i = 0u; i < COLUMNS_PER_THREAD; i++) {
    let column = i * THREADS + thread;
    x[row + column] = values[i] * scale * gamma[column] + beta[column];
  }
}
