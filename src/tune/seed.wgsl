// Fills a buffer with one kind of test data. `Data` in seed.rs describes the kinds.

const HARMLESS = 0u;
const RANDOM = 1u;
const TIES = 2u;
const SIGNED = 3u;
const SORTED = 4u;

// A dtype is its place in f32, f16, i32, u32, i16, u16, i8, u8.
const F32 = 0u;
const F16 = 1u;

const WORKGROUP_SIZE = 64u;

struct Seeding {
  dtype: u32,
  kind: u32,
  salt: u32,
  // The place of `seeded[0]` in the whole buffer.
  start: u32,
  // How much a sorted word grows from one place to the next.
  step: u32,
}
@group(0) @binding(0) var<uniform> seeding: Seeding;
@group(0) @binding(1) var<storage, read_write> seeded: array<u32>;

// The PCG hash.
fn scramble(input: u32) -> u32 {
  let state = input * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

// Configurations add in different orders. A sum that cancels would magnify their rounding errors past any tolerance,
// and a sum of equal terms would pile them up. So only positive random floats use all their bits, and the others are
// small multiples of a power of two, whose sums and products are exact.
fn float_for(random: u32, rising: u32) -> f32 {
  switch seeding.kind {
    case TIES: { return f32(random % 5u) - 2.0; }
    case SIGNED: { return (f32(random % 255u) - 127.0) / 64.0; }
    case SORTED: { return f32(rising >> 28u) / 8.0; }
    default: { return 0.25 + 0.74 * f32(random >> 8u) / 16777216.0; }
  }
}

// Kernels that only order or move their elements bind floats as integers, so these words also matter as floats.
fn word_for(random: u32, rising: u32) -> u32 {
  switch seeding.kind {
    case RANDOM: { return random; }
    // The ends of the range of u32 and of i32, and as floats both zeros, NaNs, 1 and -1.
    case TIES: { return array(0u, 1u, 0x7fffffffu, 0x80000000u, 0xffffffffu, 0x3f800000u, 0xbf800000u)[random % 7u]; }
    // A NaN would be the minimum and the maximum of any long run, so the exponent's top bit is cleared.
    case SIGNED: { return random & 0xbfffffffu; }
    case SORTED: { return rising; }
    default: {
      let one_in_each_element = array(1u, 0x10001u, 0x1010101u)[seeding.dtype / 2u - 1u];
      return (random & (one_in_each_element * 63u)) + one_in_each_element;
    }
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn seed(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < arrayLength(&seeded); i += groups.x * WORKGROUP_SIZE) {
    let place = seeding.start + i;
    let random = scramble(place + seeding.salt);
    let rising = place * seeding.step;
    switch seeding.dtype {
      case F32: { seeded[i] = bitcast<u32>(float_for(random, rising)); }
      case F16: { seeded[i] = pack2x16float(vec2(float_for(random, rising), float_for(scramble(random), rising))); }
      default: { seeded[i] = word_for(random, rising); }
    }
  }
}
