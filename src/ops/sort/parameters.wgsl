// A block is `block_tiles` tiles. Tables have a row of 256 digits for each tile or block.
struct Parameters { length: u32, shift: u32, tiles: u32, block_tiles: u32, blocks: u32, has_offsets: u32, order: vec4u }

@group(0) @binding(0) var<uniform> p: Parameters;

// After the counters of `sort_tags`.
const SCAN_CELLS = 2048u;

fn digit_of(key: u32) -> u32 {
  return (rank_of(key) >> p.shift) & 255u;
}
