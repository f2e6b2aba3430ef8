// The first launch of a pass, with a workgroup for each block. For each tile and digit, it counts the keys that have
// that digit, from the start of the block to the end of the tile.
#include "common.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> counts: array<u32>;
var<workgroup> histogram: array<atomic<u32>, {{threads}}>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let extent = extent_of_segment();
  let first_key = p.keys_start + group.y * p.segment;
  let end = min((group.x + 1u) * p.block_tiles, extent.tiles);
  for (var tile = group.x * p.block_tiles; tile < end; tile++) {
    // 1. Fetch the tile. The barrier lets every thread store the previous tile's count before that grows.
    let first = tile * TILE + local;
    #for n in items
      let key{{n}} = keys[first_key + min(first + {{n}}u * {{threads}}u, extent.length - 1u)];
    #endfor
    workgroupBarrier();

    // 2. Count its digits, on top of those of the block's earlier tiles.
    #for n in items
      if (first + {{n}}u * {{threads}}u < extent.length) { atomicAdd(&histogram[digit_of(key{{n}})], 1u); }
    #endfor
    workgroupBarrier();

    // 3. Each thread stores the count of one digit.
    counts[(group.y * extent.tiles + tile) * {{threads}}u + local] = atomicLoad(&histogram[local]);
  }
}
