// Narrows f32 to f16 exactly, with no need of shader-f16.

// Rounds the bits of an f32 to nearest even, and overflows to infinity.
fn to_f16(bits: u32) -> u32 {
  let size = bits & 0x7fffffffu;
  var half = min((size - 0x37fff001u + ((size >> 13u) & 1u)) >> 13u, 0x7c00u);
  half = select(half, bitcast<u32>(bitcast<f32>(size) + 0.5) - 0x3f000000u, size < 0x38800000u);
  half = select(half, max((size >> 13u) & 0x7fffu, 0x7c01u), size > 0x7f800000u);
  return ((bits >> 16u) & 0x8000u) | half;
}

// pack2x16float is quicker, but promises no rounding mode, subnormal or infinity. So it gets only pairs in which
// each number is zero or in f16's normal range, and gets them already rounded.
fn to_f16_pair(bits: vec2u) -> u32 {
  // Doubling drops the sign, and taking one away makes zero wrap around, so that it passes the lower bound.
  let sizes = bits * 2u;
  if ((min(sizes.x - 1u, sizes.y - 1u) >= 0x70ffffffu) & (max(sizes.x, sizes.y) < 0x8effe000u)) {
    return pack2x16float(bitcast<vec2f>((bits + 0xfffu + ((bits >> vec2(13u)) & vec2(1u))) & vec2(0xffffe000u)));
  }
  return to_f16(bits.x) | (to_f16(bits.y) << 16u);
}
