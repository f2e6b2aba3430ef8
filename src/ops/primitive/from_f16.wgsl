// Widens the low 16 bits. It keeps subnormals, infinities and NaNs, none of which unpack2x16float promises.
fn from_f16(half: u32) -> u32 {
  let size = (half << 13u) & 0x0fffe000u;
  let normal = bitcast<f32>(size + 0x38000000u);
  // The second number lacks the leading one, as a subnormal does, and only for a subnormal is it the lesser.
  let finite = min(normal, normal * 2.0 - 0x1p-14f);
  return ((half << 16u) & 0x80000000u) | select(bitcast<u32>(finite), size + 0x70000000u, size >= 0x0f800000u);
}
