// A workgroup finds the first k of one tile, in order. The grid has a row of workgroups for each segment.
//
// Each thread finds its best element. The kth best of those is a threshold that at least k elements reach, and mostly
// few more. Only those survivors are put in order.
#include "order.wgsl"

const TILE = {{items}}u * {{threads}}u;

struct Parameters {
  order: Order,
  x_start: u32, segment: u32, k: u32,
  // The results for a segment: k for each tile, or fewer for a last one that has fewer elements.
  kept: u32,
  // 1 if the elements are an earlier round's results, whose indices come with them.
  has_indices: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<u32>;
@group(0) @binding(2) var<storage> given_indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices: array<u32>;

// A rank, and a place in the tile. No two are equal. A round keeps ties in their order, so places go as indices do.
alias Entry = vec2u;

fn precedes(a: Entry, b: Entry) -> bool {
  return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y));
}

var<workgroup> bests: array<Entry, {{threads}}>;
var<workgroup> threshold: Entry;
// All survivors are with the k best threads, which hold at most this share of the tile.
var<workgroup> survivors: array<Entry, TILE / {{threads_per_result}}u>;
var<workgroup> survivor_count: atomic<u32>;

fn collect(entry: Entry, worst: Entry, count: u32) {
  if (entry.y < count && !precedes(worst, entry)) { survivors[atomicAdd(&survivor_count, 1u)] = entry; }
}

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Each thread fetches its elements, and finds its best. They lie apart, so that sorted input has no more
  // survivors than any other. Entries past the end come after all others.
  let start = group.y * p.segment + group.x * TILE;
  let count = min(p.segment - group.x * TILE, TILE);
  #for n in items
    let at{{n}} = {{n}}u * {{threads}}u + local;
    let key{{n}} = x[p.x_start + start + min(at{{n}}, count - 1u)];
  #endfor
  var best = Entry(0xffffffffu, local);
  #for n in items
    let entry{{n}} = Entry(select(0xffffffffu, rank_of(key{{n}}), at{{n}} < count), at{{n}});
    best = select(best, entry{{n}}, entry{{n}}.x < best.x);
  #endfor
  bests[local] = best;
  workgroupBarrier();

  // 2. The thread that k - 1 others precede sets the threshold.
  var standing = 0u;
  for (var other = 0u; other < {{threads}}u; other++) { standing += u32(precedes(bests[other], best)); }
  if (standing == p.k - 1u) { threshold = best; }
  workgroupBarrier();

  // 3. Collect the survivors, in any order. Their ranks alone rule out most entries, and are quicker to compare.
  if (standing < p.k) {
    let worst = threshold;
    #for n in items
      if (entry{{n}}.x <= worst.x) { collect(entry{{n}}, worst, count); }
    #endfor
  }
  workgroupBarrier();

  // 4. A survivor's place is the number of those that precede it.
  let total = atomicLoad(&survivor_count);
  for (var own = local; own < total; own += {{threads}}u) {
    let entry = survivors[own];
    var place = 0u;
    for (var other = 0u; other < total && place < p.k; other++) { place += u32(precedes(survivors[other], entry)); }
    if (place < p.k) {
      let to = group.y * p.kept + group.x * p.k + place;
      var index = group.x * TILE + entry.y;
      if (p.has_indices == 1u) { index = given_indices[start + entry.y]; }
      values[to] = x[p.x_start + start + entry.y];
      indices[to] = index;
    }
  }
}
