// The parameters of every GEMM kernel, and how it stores to c. A workgroup's z is its batch and, where k is split, its
// part of k.

// Where a matrix lies in its binding, in elements.
struct Placement {
  start: u32,
  // From one stored row to the next, and from one matrix of a batch to the next.
  leading: u32,
  stride: u32,
  // 1 if every row starts on a multiple of four elements, so that it may be read a quad at a time.
  has_quads: u32,
}

struct Parameters {
  a: Placement, b: Placement, c: Placement,
  m: u32, n: u32, k: u32,
  splits: u32, split_depth: u32,
  alpha: f32, beta: f32,
}

@group(0) @binding(0) var<uniform> p: Parameters;

// `store` applies alpha and beta to one sum. The `overwrite` functions are quicker, but only for a beta of 0 and an
// index that starts a word.
#if c_is_half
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

  fn overwrite_word(index: u32, sums: vec2f) {
    atomicStore(&c[index / 2u], to_half(p.alpha * sums.x) | (to_half(p.alpha * sums.y) << 16u));
  }

  fn overwrite_quad(index: u32, sums: vec4f) {
    overwrite_word(index, sums.xy);
    overwrite_word(index + 2u, sums.zw);
  }
#else
  @group(0) @binding(1) var<storage, read_write> c: array<f32>;
  const PER_WORD = 1u;

  fn store(index: u32, sum: f32) {
    var value = p.alpha * sum;
    if p.beta != 0.0 { value += p.beta * c[index]; }
    c[index] = value;
  }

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
#endif
