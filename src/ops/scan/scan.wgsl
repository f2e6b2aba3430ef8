// A workgroup scans one block, a tile at a time, starting from the sum of the totals of the blocks before it.
#include "subgroups.wgsl"

alias T = {{element}};
// A tile's elements for each thread.
const ITEMS = {{items}}u;
const TILE = ITEMS * {{threads}}u;
const SCAN_CELLS = TILE;
#include "scan_threads.wgsl"

struct Parameters {
  // Where the elements begin in their bindings.
  x_start: u32, out_start: u32,
  // The lengths of the input and of a block, and the number of blocks.
  length: u32, block: u32, blocks: u32,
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
  // 1. Start to fetch the first tile. Past the end, a tile repeats the last element, and no stored sum includes those.
  // The last blocks go first, since the pass that made the totals has just left them in the cache.
  let block = p.blocks - 1u - group.x;
  let end = min((block + 1u) * p.block, p.length);
  var start = block * p.block;
  #for n in items
    var next{{n}} = load(min(start + {{n}}u * {{threads}}u + local, end - 1u));
  #endfor

  // 2. Add up the totals of the earlier blocks.
  var earlier = T();
  for (var other = local; other < block; other += {{threads}}u) { earlier += totals[other]; }
  if (block > 0u) { earlier = scan_threads(local, earlier).all; }

  for (var in_block = T(); start < end; start += TILE) {
    // 3. Move the tile to workgroup memory, and start to fetch the next.
    #for n in items
      cells[{{n}}u * {{threads}}u + local] = bitcast<u32>(next{{n}});
    #endfor
    workgroupBarrier();
    if (start + TILE < end) {
      #for n in items
        next{{n}} = load(min(start + TILE + {{n}}u * {{threads}}u + local, end - 1u));
      #endfor
    }

    // 4. Each thread scans a run of neighbouring elements. ITEMS is odd, so the threads meet no bank conflict.
    var sum = T();
    #for n in items
      let before{{n}} = sum;
      sum += bitcast<T>(cells[local * ITEMS + {{n}}u]);
      let in_thread{{n}} = select(sum, before{{n}}, p.is_exclusive == 1u);
    #endfor

    // 5. Add all that comes before the run.
    let sums = scan_threads(local, sum);
    let base = earlier + (in_block + sums.before);
    in_block += sums.all;
    #for n in items
      cells[local * ITEMS + {{n}}u] = bitcast<u32>(base + in_thread{{n}});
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
