// Each thread makes one block of four words by Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).

struct Parameters {
  seed_low: u32, seed_high: u32,
  // The counter of the first block, and how many of its words come before the result.
  block_low: u32, block_high: u32, skipped: u32,
  length: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
var<workgroup> blocks: array<vec4u, {{threads}}>;

// The high word of a product. WGSL has no wide multiplication, so it is put together from halves.
fn high_product(a: u32, b: u32) -> u32 {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let other_middle = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other_middle >> 16u);
}

fn philox(counter: vec2u) -> vec4u {
  var block = vec4u(counter, 0u, 0u);
  var key = vec2u(p.seed_low, p.seed_high);
  #for round in 10
    block = vec4u(
      high_product(block.z, 0xcd9e8d57u) ^ block.y ^ key.x, block.z * 0xcd9e8d57u,
      high_product(block.x, 0xd2511f53u) ^ block.w ^ key.y, block.x * 0xd2511f53u,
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

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Make the thread's block.
  let low = p.block_low + group.x * {{threads}}u + local;
  var block = philox(vec2u(low, p.block_high + u32(low < p.block_low)));
  #if is_uniform
    block = bitcast<vec4u>(vec4f(block >> vec4u(8u)) * 0x1p-24f);
  #endif
  #if is_normal
    block = bitcast<vec4u>(vec4f(normal_pair(block.xy), normal_pair(block.zw)));
  #endif
  blocks[local] = block;
  workgroupBarrier();

  // 2. Store the blocks, with neighbouring threads at neighbouring words. The index of a skipped word wraps round.
  #for n in 4
    let at{{n}} = {{n}}u * {{threads}}u + local;
    let index{{n}} = group.x * 4u * {{threads}}u + at{{n}} - p.skipped;
    if (index{{n}} < p.length) { out[index{{n}}] = blocks[at{{n}} / 4u][at{{n}} % 4u]; }
  #endfor
}
