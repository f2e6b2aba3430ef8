// Two threads may share a word, so each changes only its half. This needs no shader-f16.
@group(0) @binding(1) var<storage, read_write> c: array<atomic<u32>>;
const PER_WORD = 2u;

// Rounds to nearest even and overflows to infinity, neither of which pack2x16float promises.
fn to_half(value: f32) -> u32 {
  let sign = (bitcast<u32>(value) >> 16u) & 0x8000u;
  let bits = bitcast<u32>(value) & 0x7fffffffu;
  if bits > 0x7f800000u { return 0x7e00u; }
  if bits < 0x38800000u { return sign | u32(round(bitcast<f32>(bits) * 0x1p24f)); }
  return sign | min((bits - 0x38000000u + 0xfffu + ((bits >> 13u) & 1u)) >> 13u, 0x7c00u);
}

fn store(index: u32, sum: f32) {
  let shift = index % 2u * 16u;
  let earlier = (atomicLoad(&c[index / 2u]) >> shift) & 0xffffu;
  var value = p.alpha * sum;
  if p.beta != 0.0 { value += p.beta * unpack2x16float(earlier).x; }
  atomicXor(&c[index / 2u], (earlier ^ to_half(value)) << shift);
}

// A thread that has a whole word need not look at it first. Only where beta is 0, and `index` is even.
fn overwrite_word(index: u32, sums: vec2f) {
  atomicStore(&c[index / 2u], to_half(p.alpha * sums.x) | (to_half(p.alpha * sums.y) << 16u));
}

fn overwrite_quad(index: u32, sums: vec4f) {
  overwrite_word(index, sums.xy);
  overwrite_word(index + 2u, sums.zw);
}
