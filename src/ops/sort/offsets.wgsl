// The second launch of a pass, with a workgroup for each digit. It finds how many keys have that digit before each
// block and, in one more row, in all. Each thread takes a few neighbouring blocks.
#include "common.wgsl"

@group(0) @binding(3) var<storage> counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> offsets: array<u32>;

@compute @workgroup_size({{threads}})
fn main(
  @builtin(workgroup_id) group: vec3u,
#if in_subgroups
  @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32, @builtin(subgroup_invocation_id) id: u32,
) {
  let local = number_threads(subgroup, subgroups, id);
#else
  @builtin(local_invocation_index) local: u32,
) {
#endif
  // 1. Add up the thread's blocks. A block's count is that of its last tile.
  let extent = extent_of_segment();
  if (extent.tiles == 0u) { return; }
  let first_count = group.y * extent.tiles * {{threads}}u + group.x;
  let first_offset = group.y * (extent.blocks + 1u) * {{threads}}u + group.x;
  var sum = 0u;
  #for n in thread_blocks
    let block{{n}} = local * {{thread_blocks}}u + {{n}}u;
    let last_tile{{n}} = min((block{{n}} + 1u) * p.block_tiles, extent.tiles) - 1u;
    let before{{n}} = sum;
    sum += select(0u, counts[first_count + last_tile{{n}} * {{threads}}u], block{{n}} < extent.blocks);
  #endfor

  // 2. Add the blocks of the threads before this one, and store.
  let sums = scan_threads(local, sum);
  #for n in thread_blocks
    if (block{{n}} < extent.blocks) { offsets[first_offset + block{{n}} * {{threads}}u] = sums.before + before{{n}}; }
  #endfor
  if (local == 0u) { offsets[first_offset + extent.blocks * {{threads}}u] = sums.all; }
}
