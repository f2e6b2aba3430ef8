// Each segment is cut into parts, and `lanes` threads reduce each part. `lanes` is a power of two.
@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<{{element}}>;
@group(0) @binding(2) var<storage, read_write> out: array<{{element}}>;
var<workgroup> partials: array<Partial, 256>;

// A part is read from its end. The scan that may follow reads from the start, which is then still in the cache.
fn load(start: u32, last: u32, back: u32, count: u32) -> Partial {
  let index = last - min(back, count - 1u);
  return select(NOTHING, partial_of(x[start + index], index), back < count);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, {{thread_inputs}}) {
  {{thread_setup}}
  let lanes = 1u << p.lane_bits;
  let lane = local & (lanes - 1u);
  let place = group.x * (256u >> p.lane_bits) + (local >> p.lane_bits);
  let segment = place / p.parts;
  let start = segment * p.segment;
  let first = (place - segment * p.parts) * p.part;
  let count = select(0u, min(p.part, p.segment - first), place < p.outputs);

  var partial = NOTHING;
  for (var back = lane; back < count; back += lanes * 8u) {
    {{for 8}}let e# = load(start, first + count - 1u, back + lanes * #u, count);{{end}}
    let low = combine(combine(e0, e1), combine(e2, e3));
    partial = combine(partial, combine(low, combine(combine(e4, e5), combine(e6, e7))));
  }
  var half = lanes / 2u;
  for (; half >= {{if {{portable}}}}1u{{end}}{{if {{subgroups}}}}size{{end}}; half /= 2u) {
    if (lane >= half && lane < half * 2u) { partials[local] = partial; }
    workgroupBarrier();
    if (lane < half) { partial = combine(partial, partials[local + half]); }
  }
  {{if {{subgroups}}}}
  // The rest of the same tree. The barrier brings threads that have diverged together again.
  workgroupBarrier();
  for (; half > 0u; half /= 2u) { partial = combine(partial, subgroupShuffleXor(partial, half)); }
  {{end}}
  if (lane == 0u && place < p.outputs) { store(place, start, partial); }
}
