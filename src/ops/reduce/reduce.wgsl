// One pass of a reduction. Each segment is cut into parts, and a team of threads reduces each part to one output.
#include "subgroups.wgsl"
#include "order.wgsl"
#include "count.wgsl"

struct Parameters {
  order: Order,
  // Where the elements begin in their bindings.
  x_start: u32, out_start: u32, count_start: u32,
  // How far apart a segment's elements lie. That many segments are interleaved.
  inner: u32,
  // The lengths of a segment and of a part, the parts in a segment, and the parts in all.
  segment: u32, part: u32, parts: u32, outputs: u32,
  // A team has 2 to the power of this many threads.
  lane_bits: u32,
  // For a pick. After the first pass, the earlier winners' indices follow them in x, `given_indices` further on.
  wants_index: u32, given_indices: u32, same_as_zero: u32,
  // What a pick gives for a part with no elements.
  identity: u32,
#if has_map
  arguments: ArgumentWords,
#endif
}

@group(0) @binding(0) var<uniform> p: Parameters;
const COUNT_BINDING = 1;
@group(0) @binding(3) var<storage, read_write> out: array<{{element}}>;

#if has_map
  #include "snippet.wgsl"
#else
  @group(0) @binding(2) var<storage> x: array<{{element}}>;
  alias Fetched = {{element}};
  fn fetch(at: u32) -> Fetched { return x[at]; }
  fn evaluate(fetched: Fetched) -> {{element}} { return fetched; }
#endif

#if is_strided
  fn inner() -> u32 { return p.inner; }
#else
  fn inner() -> u32 { return 1u; }
#endif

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
    var value = p.identity;
    if (index != NOTHING.y) {
      #if has_map
        value = key_of(winner.x);
      #else
        value = x[start + winner.y * inner()];
        if (p.given_indices > 0u) { index = x[p.given_indices + start + winner.y * inner()]; }
      #endif
    }
    if (p.parts > 1u) { out[p.outputs + at] = index; }
    out[at] = select(value, index, p.parts == 1u && p.wants_index == 1u);
  }
#else
  alias Partial = {{element}};
  const NOTHING = Partial();

  fn partial_of(element: Partial, index: u32) -> Partial { return element; }
  fn combine(a: Partial, b: Partial) -> Partial { return a + b; }
  fn store(at: u32, start: u32, sum: Partial) { out[at] = sum; }
#endif

var<workgroup> partials: array<Partial, {{threads}}>;

fn partial_if(is_in_part: bool, fetched: Fetched, index: u32) -> Partial {
  if (!is_in_part) { return NOTHING; }
  return partial_of(bitcast<{{element}}>(evaluate(fetched)), index);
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
  // 1. Find the thread's team. Neighbouring threads must read neighbouring elements, so where segments are interleaved
  // they are in different teams.
  let lanes = 1u << p.lane_bits;
  let teams = {{threads}}u >> p.lane_bits;
  #if is_strided
    let lane = local / teams;
    let place = group.x * teams + local % teams;
    let lane_stride = teams;
  #else
    let lane = local & (lanes - 1u);
    let place = group.x * teams + (local >> p.lane_bits);
    const lane_stride = 1u;
  #endif

  // 2. Find the team's part: `count` elements from `first` on, in the segment that begins at `start`.
  let outer = place / inner() / p.parts;
  let start = p.x_start + outer * p.segment * inner() + place % inner();
  let first = (place / inner() - outer * p.parts) * p.part;
  let end = max(taking_part(p.segment), first);
  let count = select(0u, min(p.part, end - first), place < p.outputs);

  // 3. Each thread reduces its share of the part, with eight loads in flight. A part is read from its end, because the
  // scan that may follow reads from the start, which is then still in the cache.
  var partial = NOTHING;
  for (var back = lane; back < count; back += lanes * 8u) {
    #for n in 8
      let index{{n}} = first + count - 1u - min(back + lanes * {{n}}u, count - 1u);
      let fetched{{n}} = fetch(start + index{{n}} * inner());
    #endfor
    #for n in 8
      let e{{n}} = partial_if(back + lanes * {{n}}u < count, fetched{{n}}, index{{n}});
    #endfor
    let low = combine(combine(e0, e1), combine(e2, e3));
    partial = combine(partial, combine(low, combine(combine(e4, e5), combine(e6, e7))));
  }

  // 4. The team combines its results as a tree: at each level, the upper half hands its results to the lower.
  #if in_subgroups
    let least_half = {{threads}}u / subgroups;
  #else
    const least_half = 1u;
  #endif
  var half = lanes / 2u;
  for (; half >= least_half; half /= 2u) {
    if (lane >= half && lane < half * 2u) { partials[local] = partial; }
    workgroupBarrier();
    if (lane < half) { partial = combine(partial, partials[local + half * lane_stride]); }
  }
  #if in_subgroups
    // The last levels lie within a subgroup. The barrier brings threads that have diverged together again.
    workgroupBarrier();
    for (; half > 0u; half /= 2u) { partial = combine(partial, subgroupShuffleXor(partial, half)); }
  #endif

  // 5. The team's first thread has the result.
  if (lane == 0u && place < p.outputs) { store(p.out_start + place, start, partial); }
}
