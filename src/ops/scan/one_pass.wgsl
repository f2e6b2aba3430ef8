// Sums integers with one read of the input. A workgroup keeps a block of a few tiles in its registers, which hold more
// than workgroup memory does. It publishes the block's sum first and asks for the earlier sums last, so it seldom
// waits.
#include "vote.wgsl"

alias T = u32;
// A tile's elements for each thread. The number is odd, so threads that each scan a run meet no bank conflict.
const ITEMS = {{items}}u;
const TILE = ITEMS * {{threads}}u;
const BLOCK = {{tiles}}u * TILE;
const SCAN_CELLS = TILE;
#include "scan_threads.wgsl"
#include "look_back.wgsl"

struct Parameters {
  // Where the elements begin in their bindings.
  x_start: u32, out_start: u32,
  length: u32, is_exclusive: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<u32>;
@group(0) @binding(2) var<storage, read_write> out: array<u32>;
var<workgroup> block_sum: atomic<u32>;

// Scans the cells in place, from `base` on, and gives the sum that follows them.
fn scan_tile(local: u32, base: u32) -> u32 {
  workgroupBarrier();
  var sum = 0u;
  #for n in items
    sum += cells[local * ITEMS + {{n}}u];
  #endfor
  let sums = scan_threads(local, sum);
  sum = base + sums.before;
  #for n in items
    let before{{n}} = sum;
    sum += cells[local * ITEMS + {{n}}u];
    cells[local * ITEMS + {{n}}u] = select(sum, before{{n}}, p.is_exclusive == 1u);
  #endfor
  workgroupBarrier();
  return base + sums.all;
}

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Fetch the block, and publish its sum. Past the end it repeats the last element, which no stored result includes.
  let start = group.x * BLOCK;
  let last = p.length - 1u - start;
  var thread_sum = 0u;
  #for t in tiles
    #for n in items
      let at{{t}}_{{n}} = {{t}}u * TILE + {{n}}u * {{threads}}u + local;
      var element{{t}}_{{n}} = x[p.x_start + start + min(at{{t}}_{{n}}, last)];
      thread_sum += element{{t}}_{{n}};
    #endfor
  #endfor
  atomicAdd(&block_sum, thread_sum);
  workgroupBarrier();
  if (local == 0u) { publish(group.x, OWN_SUM, atomicLoad(&block_sum)); }

  // 2. Scan each tile in workgroup memory. A thread takes its results from the very cells that it fills with the next
  // tile, so no barrier is needed between.
  var in_block = 0u;
  #for t in tiles
    #for n in items
      cells[{{n}}u * {{threads}}u + local] = element{{t}}_{{n}};
    #endfor
    in_block = scan_tile(local, in_block);
    #for n in items
      element{{t}}_{{n}} = cells[{{n}}u * {{threads}}u + local];
    #endfor
  #endfor

  // 3. Bring in the earlier blocks, and store.
  let earlier = look_back(group.x, local);
  if (local == 0u) { publish(group.x, RUNNING_SUM, earlier + in_block); }
  #for t in tiles
    #for n in items
      if (at{{t}}_{{n}} <= last) { out[p.out_start + start + at{{t}}_{{n}}] = earlier + element{{t}}_{{n}}; }
    #endfor
  #endfor
}
