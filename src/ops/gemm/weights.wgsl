// How quantized weights are read, as they are stored. Each of b's rows is padded to whole blocks, so a weight's index
// alone tells its block.
@group(0) @binding(4) var<storage> b: array<u32>;
@group(0) @binding(6) var<storage> scales: array<u32>;
@group(0) @binding(7) var<storage> zero_points: array<u32>;

// A snippet brings this function with it.
#if !has_epilogue
  #include "from_f16.wgsl"
#endif

const WEIGHT_BITS = {{x.bits}}u;
const WEIGHTS_IN_WORD = 32u / WEIGHT_BITS;

// The words that hold a block's scale and its zero point, and the places of those among all the others.
struct Block { scales_word: u32, scale_place: u32, zero_points_word: u32, zero_point_place: u32 }

fn fetch_block(weight: u32) -> Block {
  var block = Block();
  block.scale_place = weight >> p.block_shift;
  block.scales_word = scales[p.scales_start + block.scale_place / select(1u, 2u, {{x.has_half_scales}})];
  #if x.has_zero_points
    // Each row of zero points is padded to a whole byte.
    block.zero_point_place = block.scale_place;
    if WEIGHT_BITS == 4u && p.blocks % 2u == 1u { block.zero_point_place += block.scale_place / p.blocks; }
    block.zero_points_word = zero_points[p.zero_points_start + block.zero_point_place / WEIGHTS_IN_WORD];
  #endif
  return block;
}

fn scale_of(block: Block) -> f32 {
  #if x.has_half_scales
    // The scales of small weights are subnormal, and losing one would lose its whole block.
    return bitcast<f32>(from_f16(block.scales_word >> (block.scale_place % 2u * 16u)));
  #else
    return bitcast<f32>(block.scales_word);
  #endif
}

fn zero_point_of(block: Block) -> f32 {
  #if x.has_zero_points
    return f32(
      extractBits(block.zero_points_word, block.zero_point_place % WEIGHTS_IN_WORD * WEIGHT_BITS, WEIGHT_BITS)
    );
  #else
    return f32(1u << (WEIGHT_BITS - 1u));
  #endif
}

// Gives q − zero for the four weights at the low end of `bits`. Converting integers is slow, so each weight stays where
// it is, as the fraction of a power of two in which its lowest bit counts as one. Taking that power away is exact.
fn centred(bits: u32, zero_point: f32) -> vec4f {
  // A fraction has 23 bits, so the upper two of four bytes must move down.
  const SHIFT = WEIGHT_BITS / 8u * 16u;
  const PLACES = vec4u(0, 1, 2, 3) * WEIGHT_BITS - vec4u(0, 0, SHIFT, SHIFT);
  const MASKS = vec4u((1u << WEIGHT_BITS) - 1u) << PLACES;
  const POWERS = (127u + 23u - PLACES) << vec4u(23);
  // With every bit of the exponent set beforehand, one operation picks out both a weight and its power.
  let lower = bits | 0x7f800000u;
  let upper = (bits >> SHIFT) | 0x7f800000u;
  return bitcast<vec4f>(vec4(lower, lower, upper, upper) & (MASKS | POWERS)) - (bitcast<vec4f>(POWERS) + zero_point);
}

// The same ways to fetch a run as the other operands have. Every run of weights is aligned.
struct b_Fetched { word: u32, shift: u32, block: Block }

fn b_fetch_aligned(first: u32) -> b_Fetched {
  let word = b[p.weights_start + first / WEIGHTS_IN_WORD];
  return b_Fetched(word, first % WEIGHTS_IN_WORD * WEIGHT_BITS, fetch_block(first));
}

fn b_fetch_unaligned(first: u32) -> b_Fetched { return b_fetch_aligned(first); }

// Weights past the end become zeros: by their zero point, or where the whole run is past it, by a scale of 0.
fn b_fetch_partial(first: u32, count: i32) -> b_Fetched {
  if count <= 0 { return b_Fetched(); }
  var run = b_fetch_aligned(first);
  let word_of_zero_points = u32(zero_point_of(run.block)) * (0xffffffffu / ((1u << WEIGHT_BITS) - 1u));
  run.word = insertBits(word_of_zero_points, run.word, 0u, run.shift + u32(min(count, 4)) * WEIGHT_BITS);
  return run;
}

fn b_quad(run: b_Fetched) -> vec4f {
  return centred(run.word >> run.shift, zero_point_of(run.block)) * scale_of(run.block);
}
