@group(0) @binding(1) var<storage, read_write> c: array<f32>;
const PER_WORD = 1u;

fn store(index: u32, sum: f32) {
  var value = p.alpha * sum;
  if p.beta != 0.0 { value += p.beta * c[index]; }
  c[index] = value;
}

// These two only where beta is 0.
fn overwrite_word(index: u32, sums: vec2f) {
  c[index] = p.alpha * sums.x;
}

fn overwrite_quad(index: u32, sums: vec4f) {
  let values = p.alpha * sums;
  c[index] = values.x;
  c[index + 1u] = values.y;
  c[index + 2u] = values.z;
  c[index + 3u] = values.w;
}
