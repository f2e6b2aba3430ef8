// Rounds each of the sums that exact_sum.wgsl describes to the nearest f32, with ties to even.
const SUM_WORDS = 10u;
const INFINITY = 0x7f800000u;

@group(0) @binding(0) var<uniform> bins: u32;
@group(0) @binding(1) var<storage> totals: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= bins) { return; }
  let first = id.x * (SUM_WORDS + 1u);
  let infinities = totals[first + SUM_WORDS];
  if (infinities != 0u) {
    sums[id.x] = select(INFINITY | ((infinities - 1u) << 31u), 0x7fc00000u, infinities == 3u);
    return;
  }

  // 1. Go through the words of the magnitude. Keep the highest that is not zero and the one below it, and note whether
  // anything lies below those.
  let sign_bit = totals[first + SUM_WORDS - 1u] & 0x80000000u;
  var is_carrying = sign_bit != 0u;
  var highest = 0u;
  var top = vec3u();
  var below = vec2u();
  for (var place = 0u; place < SUM_WORDS; place++) {
    let word = select(totals[first + place], ~totals[first + place], sign_bit != 0u) + u32(is_carrying);
    is_carrying = is_carrying && word == 0u;
    if (word != 0u) {
      highest = place;
      top = vec3u(word, below);
    }
    below = vec2u(word, below.x | below.y);
  }

  // 2. A magnitude of up to 24 bits is its own float.
  if (highest == 0u && top.x < 0x1000000u) {
    sums[id.x] = sign_bit | top.x;
    return;
  }

  // 3. Take the leading 32 bits, and round them to 24. The leading one adds itself to the exponent, as does a carry.
  let zeros = countLeadingZeros(top.x);
  let leading = (top.x << zeros) | ((top.y >> 1u) >> (31u - zeros));
  let is_odd_or_above = (leading & 0x17fu) != 0u || (top.y << zeros) != 0u || top.z != 0u;
  let rounded = (leading >> 8u) + u32((leading & 0x80u) != 0u && is_odd_or_above);
  sums[id.x] = sign_bit | min(((highest * 32u + 8u - zeros) << 23u) + rounded, INFINITY);
}
