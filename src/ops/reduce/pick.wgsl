// The least rank wins, then the least index. Between passes, the winners are followed by their indices.
struct Parameters {
  segment: u32, part: u32, parts: u32, outputs: u32, lane_bits: u32,
  wants_index: u32, given_indices: u32, same_as_zero: u32, order: vec4u,
}

alias Partial = vec2u;
const NOTHING = Partial(0xffffffffu);

fn partial_of(bits: u32, index: u32) -> Partial {
  return Partial(rank_of(select(bits, 0u, bits == p.same_as_zero)), index);
}

fn combine(a: Partial, b: Partial) -> Partial {
  return select(a, b, (b.x < a.x) | ((b.x == a.x) & (b.y < a.y)));
}

fn store(place: u32, start: u32, winner: Partial) {
  var index = winner.y;
  if (p.given_indices > 0u) { index = x[p.given_indices + start + index]; }
  if (p.parts > 1u) { out[p.outputs + place] = index; }
  if (p.parts == 1u && p.wants_index == 1u) { out[place] = index; } else { out[place] = x[start + winner.y]; }
}
