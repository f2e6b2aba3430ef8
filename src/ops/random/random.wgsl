// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011), turns a counter into a block of four words.

struct Parameters {
  seed_low: u32, seed_high: u32,
  // The counter of the first block, and how many of its words come before the result.
  block_low: u32, block_high: u32, skipped: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<vec4u>;

// The high word of a 64-bit product. WGSL has no wide multiplication, so it is put together from halves. The two halves
// of `b` must add up to less than 2¹⁶, so that the middle terms fit one word.
fn high_product(a: u32, b: u32, rounds_up: bool) -> u32 {
  let bias = select(0u, 0xffffu, rounds_up);
  let lowest = (a & 0xffffu) * (b & 0xffffu) + bias;
  let middle = (a >> 16u) * (b & 0xffffu) + (a & 0xffffu) * (b >> 16u) + (lowest >> 16u) + bias;
  return (a >> 16u) * (b >> 16u) + (middle >> 16u);
}

fn philox(counter: vec2u) -> vec4u {
  var block = vec4u(counter, 0u, 0u);
  var key = vec2u(p.seed_low, p.seed_high);
  // The first multiplier's halves are too large, so it is taken as 2³² less 0x326172a9.
  #for round in 10
    block = vec4u(
      (block.z - high_product(block.z, 0x326172a9u, true)) ^ block.y ^ key.x, block.z * 0xcd9e8d57u,
      high_product(block.x, 0xd2511f53u, false) ^ block.w ^ key.y, block.x * 0xd2511f53u,
    );
    key += vec2u(0x9e3779b9u, 0xbb67ae85u);
  #endfor
  return block;
}

#if is_normal
  // Box and Muller's transform. The logarithm never meets 0, and WGSL's sine is accurate only from -π to π.
  fn normal_pair(words: vec2u) -> vec2f {
    let radius = sqrt(max(-2.0 * log((f32(words.x) + 0.5) * 0x1p-32f), 0.0));
    let angle = f32(i32(words.y) >> 8u) * (3.14159265 * 0x1p-23f);
    return radius * vec2f(cos(angle), sin(angle));
  }
#endif

// The four numbers of the nth block after the first.
fn numbers(n: u32) -> vec4u {
  let low = p.block_low + n;
  var block = philox(vec2u(low, p.block_high + u32(low < p.block_low)));
  #if is_uniform
    block = bitcast<vec4u>(vec4f(block >> vec4u(8u)) * 0x1p-24f);
  #endif
  #if is_normal
    block = bitcast<vec4u>(vec4f(normal_pair(block.xy), normal_pair(block.zw)));
  #endif
  return block;
}

// The four words that follow the skipped ones, in two neighbouring blocks.
fn after_skipped(block: vec4u, next: vec4u) -> vec4u {
  let one_or_two = select(vec4(block.yzw, next.x), vec4(block.zw, next.xy), p.skipped == 2u);
  return select(one_or_two, vec4(block.w, next.xyz), p.skipped == 3u);
}

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Make the thread's blocks.
  #for n in items
    let at{{n}} = (group.x * {{items}}u + {{n}}u) * {{threads}}u + local;
    var four{{n}} = numbers(at{{n}});
  #endfor

  // 2. Where the result begins inside a block, each four of its numbers lie across two.
  if (p.skipped > 0u) {
    #for n in items
      four{{n}} = after_skipped(four{{n}}, numbers(at{{n}} + 1u));
    #endfor
  }

  // 3. Store them.
  #for n in items
    if (at{{n}} < arrayLength(&out)) { out[at{{n}}] = four{{n}}; }
  #endfor
}
