// The first launch, with a workgroup for each block and a thread for each digit. It finds where each digit begins, for
// all passes at once.
#include "common.wgsl"
#include "table.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
var<workgroup> histograms: array<array<atomic<u32>, DIGITS>, 4>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let extent = extent_of_segment();
  if (group.x >= extent.blocks) { return; }

  // 1. Count the block's digits.
  let first_key = p.keys_start + group.y * p.segment;
  for (var tile = group.x * p.block_tiles; tile < min((group.x + 1u) * p.block_tiles, extent.tiles); tile++) {
    #for n in items
      let at{{n}} = tile * TILE + {{n}}u * {{threads}}u + local;
      let rank{{n}} = rank_of(keys[first_key + min(at{{n}}, extent.length - 1u)]) & p.mask;
    #endfor
    for (var turn = 0u; turn < passes(); turn++) {
      #for n in items
        if (at{{n}} < extent.length) { atomicAdd(&histograms[turn][(rank{{n}} >> (8u * turn)) % DIGITS], 1u); }
      #endfor
    }
  }

  // 2. A digit begins after all lower ones. Each block adds its own share of those, and the first adds the status.
  for (var turn = 0u; turn < passes(); turn++) {
    workgroupBarrier();
    let lower = scan_threads(local, atomicLoad(&histograms[turn][local])).before;
    atomicAdd(&tables[column_of(local, group.y, 8u * turn)], lower + select(0u, END_PLACE, group.x == 0u));
  }
}
