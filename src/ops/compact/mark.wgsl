// Evaluates the app's expression for a tile, and stores its marks and its total.
#include "common.wgsl"
#include "snippet.wgsl"

alias T = u32;
// The cells before these hold each thread's verdicts.
const SCAN_CELLS = {{threads}}u;
#include "scan_threads.wgsl"

@group(0) @binding(2) var<storage, read_write> marks: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<u32>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let start = group.x * TILE;
  let end = taking_part(p.length);
  if (start >= end) {
    if (local == 0u) { totals[group.x] = 0u; }
    return;
  }

  // 1. Judge the tile in rows, so that neighbouring threads read neighbouring elements. Bit n is for row n.
  #for n in 16
    let at{{n}} = start + {{n}}u * {{threads}}u + local;
    let fetched{{n}} = fetch(min(at{{n}}, end - 1u));
  #endfor
  var verdicts = 0u;
  #for n in 16
    if (at{{n}} < end) { verdicts |= u32(evaluate(fetched{{n}})) << {{n}}u; }
  #endfor
  cells[local] = verdicts;
  workgroupBarrier();

  // 2. Each thread gathers the bits of one mark. They start at different places, so that they meet no bank conflict.
  let row = local * ITEMS / {{threads}}u;
  var kept = 0u;
  for (var turn = 0u; turn < ITEMS; turn++) {
    let place = (local + turn) % ITEMS;
    kept |= ((cells[local * ITEMS % {{threads}}u + place] >> row) & 1u) << place;
  }

  // 3. Count what is kept before each mark.
  let sums = scan_threads(local, countOneBits(kept));
  marks[group.x * {{threads}}u + local] = (sums.before << 16u) | kept;
  if (local == 0u) { totals[group.x] = sums.all; }
}
