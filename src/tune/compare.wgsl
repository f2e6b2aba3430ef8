// Counts the elements of `actual` that differ from those of `expected`, in two launches:
//
// 1. `count_exponents` makes a histogram of the expected magnitudes.
// 2. `count_differences` takes the typical magnitude from that, and compares. An element may differ by the tolerance
//    times the larger of its own magnitude and the typical one, because a sum that happens to be near zero has the
//    same rounding errors as its neighbours.

// A dtype is its place in f32, f16, i32, u32, i16, u16, i8, u8.
const F32 = 0u;
const F16 = 1u;
const WORKGROUP_SIZE = 64u;

// How many elements a word holds.
fn lanes_of(dtype: u32) -> u32 {
  return array(1u, 2u, 1u, 1u, 2u, 2u, 4u, 4u)[dtype];
}

struct Comparing { dtype: u32, elements: u32, tolerance: f32, slack: f32 }
@group(0) @binding(0) var<uniform> comparing: Comparing;
@group(0) @binding(1) var<storage, read> expected: array<u32>;
@group(0) @binding(2) var<storage, read> actual: array<u32>;
@group(0) @binding(3) var<storage, read_write> exponents: array<atomic<u32>, 256>;
@group(0) @binding(4) var<storage, read_write> differing: atomic<u32>;
var<workgroup> local_exponents: array<atomic<u32>, 256>;
var<workgroup> typical: f32;

const INFINITY = 0x7f800000u;
const MAGNITUDE = 0x7fffffffu;

// Element `i` as the bits of an f32. A compiler may assume that every float is finite, so NaNs and infinities can be
// recognised only by their bits.
fn element(word: u32, i: u32) -> u32 {
  let dtype = comparing.dtype;
  let width = 32u / lanes_of(dtype);
  let offset = i * width % 32u;
  let bits = extractBits(word, offset, width);
  if dtype == F32 { return bits; }
  if dtype == F16 {
    if (bits & 0x7c00u) == 0x7c00u { return ((bits << 16u) & ~MAGNITUDE) | INFINITY | (bits & 0x3ffu); }
    return bitcast<u32>(unpack2x16float(bits).x);
  }
  return bitcast<u32>(select(f32(bits), f32(extractBits(i32(word), offset, width)), dtype % 2u == 0u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_exponents(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let lanes = lanes_of(comparing.dtype);
  for (var i = id.x; i < comparing.elements; i += groups.x * WORKGROUP_SIZE) {
    atomicAdd(&local_exponents[(element(expected[i / lanes], i) >> 23u) & 255u], 1u);
  }
  workgroupBarrier();
  for (var exponent = thread; exponent < 256u; exponent += WORKGROUP_SIZE) {
    atomicAdd(&exponents[exponent], atomicLoad(&local_exponents[exponent]));
  }
}

// The power of two above the median of the finite, non-zero magnitudes. A few huge values cannot move it.
fn typical_magnitude() -> f32 {
  var total = 0u;
  for (var exponent = 1u; exponent < 254u; exponent++) { total += atomicLoad(&exponents[exponent]); }
  var below = 0u;
  for (var exponent = 1u; exponent < 254u; exponent++) {
    below += atomicLoad(&exponents[exponent]);
    if below > total / 2u { return bitcast<f32>((exponent + 1u) << 23u); }
  }
  return 0.0;
}

fn differs(i: u32) -> bool {
  let words = vec2(expected[i / lanes_of(comparing.dtype)], actual[i / lanes_of(comparing.dtype)]);
  if words.x == words.y { return false; }
  let bits = vec2(element(words.x, i), element(words.y, i));
  // Two 32-bit integers that differ may round to the same f32. In any other dtype, a neighbour in the word differed.
  if bits.x == bits.y { return comparing.dtype > F16 && lanes_of(comparing.dtype) == 1u && comparing.tolerance == 0.0; }
  let magnitudes = bits & vec2(MAGNITUDE);
  // Any NaN matches any other, and an infinity matches only itself.
  if any(magnitudes >= vec2(INFINITY)) { return any(magnitudes <= vec2(INFINITY)); }
  let values = bitcast<vec2f>(bits);
  return abs(values.x - values.y) > comparing.slack + comparing.tolerance * max(abs(values.x), typical);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_differences(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  if thread == 0u { typical = typical_magnitude(); }
  workgroupBarrier();
  var count = 0u;
  for (var i = id.x; i < comparing.elements; i += groups.x * WORKGROUP_SIZE) { count += u32(differs(i)); }
  if count > 0u { atomicAdd(&differing, count); }
}
