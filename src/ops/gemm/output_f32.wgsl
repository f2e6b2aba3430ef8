@group(0) @binding(1) var<storage, read_write> c: array<f32>;

fn store(index: u32, sum: f32) {
  var value = p.alpha * sum;
  if p.beta != 0.0 { value += p.beta * c[index]; }
  c[index] = value;
}
