// One pass of a reduction. Each segment is cut into parts, and a team of threads reduces each part to one output.
#include "subgroups.wgsl"
#include "order.wgsl"

struct Parameters {
  order: Order,
  // Where the elements begin in their bindings.
  x_start: u32, out_start: u32,
  // The lengths of a segment and of a part, the parts in a segment, and the parts in all.
  segment: u32, part: u32, parts: u32, outputs: u32,
  // A team has 2 to the power of this many threads.
  lane_bits: u32,
  // For a pick. After the first pass, the earlier winners' indices follow them in x, `given_indices` further on.
  wants_index: u32, given_indices: u32, same_as_zero: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<{{element}}>;
@group(0) @binding(2) var<storage, read_write> out: array<{{element}}>;

#if is_pick
  // A rank and an index. The least rank wins, and then the least index.
  alias Partial = vec2u;
  const NOTHING = Partial(0xffffffffu);

  fn partial_of(bits: u32, index: u32) -> Partial {
    return Partial(rank_of(select(bits, 0u, bits == p.same_as_zero)), index);
  }

  fn combine(a: Partial, b: Partial) -> Partial {
    return select(a, b, (b.x < a.x) | ((b.x == a.x) & (b.y < a.y)));
  }

  // The last pass stores the winner or its index. An earlier pass stores both, for the next.
  fn store(at: u32, start: u32, winner: Partial) {
    var index = winner.y;
    if (p.given_indices > 0u) { index = x[p.given_indices + start + index]; }
    if (p.parts > 1u) { out[p.outputs + at] = index; }
    if (p.parts == 1u && p.wants_index == 1u) { out[at] = index; } else { out[at] = x[start + winner.y]; }
  }
#else
  alias Partial = {{element}};
  const NOTHING = Partial();

  fn partial_of(element: Partial, index: u32) -> Partial { return element; }
  fn combine(a: Partial, b: Partial) -> Partial { return a + b; }
  fn store(at: u32, start: u32, sum: Partial) { out[at] = sum; }
#endif

var<workgroup> partials: array<Partial, {{threads}}>;

// A part is read from its end. The scan that may follow reads from the start, which is then still in the cache.
fn load(start: u32, last: u32, back: u32, count: u32) -> Partial {
  let index = last - min(back, count - 1u);
  return select(NOTHING, partial_of(x[start + index], index), back < count);
}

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
  // 1. Find the team's part: `count` elements from `first` on, in the segment that begins at `start`.
  let lanes = 1u << p.lane_bits;
  let lane = local & (lanes - 1u);
  let place = group.x * ({{threads}}u >> p.lane_bits) + (local >> p.lane_bits);
  let segment = place / p.parts;
  let start = p.x_start + segment * p.segment;
  let first = (place - segment * p.parts) * p.part;
  let count = select(0u, min(p.part, p.segment - first), place < p.outputs);

  // 2. Each thread reduces its share of the part, with eight loads in flight.
  var partial = NOTHING;
  for (var back = lane; back < count; back += lanes * 8u) {
    #for n in 8
      let e{{n}} = load(start, first + count - 1u, back + lanes * {{n}}u, count);
    #endfor
    let low = combine(combine(e0, e1), combine(e2, e3));
    partial = combine(partial, combine(low, combine(combine(e4, e5), combine(e6, e7))));
  }

  // 3. The team combines its results as a tree: at each level, the upper half hands its results to the lower.
  #if in_subgroups
    let least_half = {{threads}}u / subgroups;
  #else
    const least_half = 1u;
  #endif
  var half = lanes / 2u;
  for (; half >= least_half; half /= 2u) {
    if (lane >= half && lane < half * 2u) { partials[local] = partial; }
    workgroupBarrier();
    if (lane < half) { partial = combine(partial, partials[local + half]); }
  }
  #if in_subgroups
    // The last levels lie within a subgroup. The barrier brings threads that have diverged together again.
    workgroupBarrier();
    for (; half > 0u; half /= 2u) { partial = combine(partial, subgroupShuffleXor(partial, half)); }
  #endif

  // 4. The team's first thread has the result.
  if (lane == 0u && place < p.outputs) { store(p.out_start + place, start, partial); }
}
