// What the two kernels of `compact` share. Each has a workgroup for each tile.
//
// A mark stands for ITEMS neighbouring elements. Its low half has a bit for each that is kept, and its high half the
// number that the tile keeps before them.
#include "count.wgsl"

const ITEMS = 16u;
const TILE = ITEMS * {{threads}}u;

struct Parameters {
  x_start: u32, count_start: u32, length: u32, tiles: u32,
#if is_marking
  arguments: ArgumentWords,
#endif
}

@group(0) @binding(0) var<uniform> p: Parameters;
const COUNT_BINDING = 1;
