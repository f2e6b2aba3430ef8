// A workgroup scans one block, a tile at a time, starting from the totals of the blocks before it in its segment.
// Segments that are shorter than a tile share a block, which is then one tile, with resets inside.
#include "subgroups.wgsl"
#include "order.wgsl"
#include "count.wgsl"

alias T = {{element}};
// A tile's elements for each thread.
const ITEMS = {{items}}u;
const TILE = ITEMS * {{threads}}u;
const SCAN_CELLS = TILE;
#include "scan_threads.wgsl"
#include "operator.wgsl"

struct Parameters {
  // For minima and maxima.
  order: Order, identity: u32,
  // Where the elements begin in their bindings.
  x_start: u32, out_start: u32, count_start: u32,
  // The lengths of the input, of a segment and of a block.
  length: u32, segment: u32, block: u32,
  // The number of blocks in all, and in a segment.
  blocks: u32, segment_blocks: u32,
  is_exclusive: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> totals: array<T>;
@group(0) @binding(2) var<storage, read_write> out: array<T>;
#if is_in_place
  fn load(index: u32) -> T { return out[p.out_start + index]; }
#else
  @group(0) @binding(3) var<storage> x: array<T>;
  fn load(index: u32) -> T { return x[p.x_start + index]; }
#endif
const COUNT_BINDING = 4;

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
  // 1. Find the block. After a pass that made the totals, the last go first, since they are still in the cache.
  let block = p.blocks - 1u - group.x;
  #if has_resets
    var start = block * p.block;
    let end = min(start + p.block, p.length);
  #else
    let segment = block / p.segment_blocks;
    let first_block = segment * p.segment_blocks;
    var start = segment * p.segment + (block - first_block) * p.block;
    let end = min(start + p.block, taking_part((segment + 1u) * p.segment));
    if (start >= end) { return; }
  #endif

  // 2. Start to fetch the first tile. Past the end, a tile repeats the last element, and no stored result includes
  // those. Meanwhile, combine the totals of the earlier blocks.
  #for n in items
    var next{{n}} = load(min(start + {{n}}u * {{threads}}u + local, end - 1u));
  #endfor
  var earlier = nothing();
  #if !has_resets
    for (var other = first_block + local; other < block; other += {{threads}}u) {
      earlier = combine(earlier, operand_of(totals[other]));
    }
    if (block > first_block) { earlier = combine_threads(local, earlier, 0u).all; }
  #endif

  for (var in_block = nothing(); start < end; start += TILE) {
    // 3. Move the tile to workgroup memory, and start to fetch the next.
    #for n in items
      cells[{{n}}u * {{threads}}u + local] = bitcast<u32>(operand_of(next{{n}}));
    #endfor
    workgroupBarrier();
    if (start + TILE < end) {
      #for n in items
        next{{n}} = load(min(start + TILE + {{n}}u * {{threads}}u + local, end - 1u));
      #endfor
    }

    // 4. Each thread scans a run of neighbouring elements. ITEMS is odd, so the threads meet no bank conflict.
    var sum = nothing();
    #if has_resets
      // The run's elements from this one on are in segments that begin within it.
      let first_reset = (p.segment - local * ITEMS % p.segment) % p.segment;
      var next_reset = first_reset;
      let first_thread = (local * ITEMS + ITEMS - 1u) / p.segment * p.segment / ITEMS;
    #else
      const first_reset = ITEMS;
      const first_thread = 0u;
    #endif
    #for n in items
      #if has_resets
        if (next_reset == {{n}}u) { sum = nothing(); next_reset += p.segment; }
      #endif
      let before{{n}} = sum;
      sum = combine(sum, bitcast<T>(cells[local * ITEMS + {{n}}u]));
      let in_thread{{n}} = select(sum, before{{n}}, p.is_exclusive == 1u);
    #endfor

    // 5. Bring in all that comes before the run.
    let sums = combine_threads(local, sum, first_thread);
    let base = combine(earlier, combine(in_block, sums.before));
    in_block = combine(in_block, sums.all);
    #for n in items
      let result{{n}} = combine(select(nothing(), base, {{n}}u < first_reset), in_thread{{n}});
      cells[local * ITEMS + {{n}}u] = bitcast<u32>(element_of(result{{n}}));
    #endfor
    workgroupBarrier();

    // 6. Store the tile, with neighbouring threads at neighbouring elements. A thread reads here the very cells that
    // it fills with the next tile, so no barrier is needed between.
    let to = p.out_start + start;
    if (start + TILE <= end) {
      #for n in items
        out[to + {{n}}u * {{threads}}u + local] = bitcast<T>(cells[{{n}}u * {{threads}}u + local]);
      #endfor
    } else {
      #if is_in_place
        // The threads past the end have read the last element, which one of the others is about to overwrite.
        storageBarrier();
      #endif
      for (var at = local; start + at < end; at += {{threads}}u) { out[to + at] = bitcast<T>(cells[at]); }
    }
  }
}
