// What all of the sort's kernels share. The keys are cut into tiles, and a block is a run of tiles.
#include "subgroups.wgsl"
#include "order.wgsl"

// A tile's keys for each thread.
const ITEMS = {{items}}u;
const TILE = ITEMS * {{threads}}u;

alias T = u32;
// The cells before these hold the counters of `sort_tags`.
const SCAN_CELLS = 2048u;
#include "scan_threads.wgsl"

struct Parameters {
  order: Order,
  // Where the elements begin in their bindings.
  keys_start: u32, values_start: u32, sorted_keys_start: u32, sorted_values_start: u32,
  length: u32,
  // The first bit of the digit that this pass sorts by.
  shift: u32,
  // The number of tiles, the tiles in a block, and the number of blocks.
  tiles: u32, block_tiles: u32, blocks: u32,
  // 1 if offsets.wgsl has added up the counts.
  has_offsets: u32,
}

// A binding has the same number in every kernel. `counts` has a row of all digits for each tile, and `offsets` one for
// each block. There are as many digits as a workgroup has threads.
@group(0) @binding(0) var<uniform> p: Parameters;

fn digit_of(key: u32) -> u32 {
  return (rank_of(key) >> p.shift) & {{last_digit}}u;
}
