// What all of the sort's kernels share. A segment's keys are cut into tiles, and a block is a run of tiles. The grid
// has a row of workgroups for each segment.
#include "subgroups.wgsl"
#include "order.wgsl"
#include "count.wgsl"

// A tile's keys for each thread.
const ITEMS = {{items}}u;
const TILE = ITEMS * {{threads}}u;

alias T = u32;
// The cells before these hold the counters of `sort_tags`.
const SCAN_CELLS = 8u * {{threads}}u;
#include "scan_threads.wgsl"

struct Parameters {
  order: Order,
  // Where the elements begin in their bindings.
  keys_start: u32, values_start: u32, sorted_keys_start: u32, sorted_values_start: u32,
  count_start: u32,
  // The lengths of a segment, and of all of them.
  segment: u32, length: u32,
  // The bits of a rank that the sort goes by, and the first bit of the digit that this pass sorts by.
  mask: u32, shift: u32,
  block_tiles: u32,
  // For OneSweep: the rows of a table.
  table_rows: u32,
  // 1 if offsets.wgsl has added up the counts.
  has_offsets: u32,
  // For `argsort`: 1 in its first pass, whose values are the keys' places, and 1 in its last, whose keys nobody needs.
  numbers_values: u32, drops_keys: u32,
}

// A binding has the same number in every kernel. `counts` has a row of all digits for each tile, and `offsets` one for
// each block. Their kernels have a thread for each digit.
@group(0) @binding(0) var<uniform> p: Parameters;
const COUNT_BINDING = 7;

// The keys of a segment that take part, and how many tiles and blocks they fill.
struct Extent { length: u32, tiles: u32, blocks: u32 }

fn extent_of_segment() -> Extent {
  let length = taking_part(p.segment);
  let tiles = (length + TILE - 1u) / TILE;
  return Extent(length, tiles, (tiles + p.block_tiles - 1u) / p.block_tiles);
}

fn digit_of(key: u32) -> u32 {
  return ((rank_of(key) & p.mask) >> p.shift) & {{last_digit}}u;
}
