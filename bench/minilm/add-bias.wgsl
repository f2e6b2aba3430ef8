// Adds `bias` to each row, and then applies GELU if that is set.

override GELU = false;

@group(0) @binding(0) var<storage> bias: array<f32>;
@group(0) @binding(1) var<storage, read_write> x: array<f32>;

// Abramowitz and Stegun's formula 7.1.26.
fn erf(value: f32) -> f32 {
  let t = 1 / (1 + 0.3275911 * abs(value));
  let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return sign(value) * (1 - series * exp(-value * value));
}

@compute @workgroup_size(64)
fn add_bias(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&x) { return; }
  var value = x[id.x] + bias[id.x % arrayLength(&bias)];
  if GELU { value *= (1 + erf(value / sqrt(2.0))) / 2; }
  x[id.x] = value;
}
