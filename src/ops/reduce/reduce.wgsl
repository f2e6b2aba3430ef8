// Each segment is cut into parts, and `lanes` threads reduce each part. `lanes` is a power of two.
@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<{{element}}>;
@group(0) @binding(2) var<storage, read_write> out: array<{{element}}>;
var<workgroup> partials: array<Partial, 256>;

fn load(start: u32, index: u32, end: u32) -> Partial {
  return select(NOTHING, partial_of(x[start + min(index, end - 1u)], index), index < end);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let lanes = 1u << p.lane_bits;
  let lane = local & (lanes - 1u);
  let place = group.x * (256u >> p.lane_bits) + (local >> p.lane_bits);
  let segment = place / p.parts;
  let start = segment * p.segment;
  let first = (place - segment * p.parts) * p.part;
  let end = select(0u, min(first + p.part, p.segment), place < p.outputs);

  var partial = NOTHING;
  for (var index = first + lane; index < end; index += lanes * {{quads}}u * 4u) {
    {{for {{quads}}}}
    let at# = index + lanes * #u * 4u;
    let low# = combine(load(start, at#, end), load(start, at# + lanes, end));
    let high# = combine(load(start, at# + lanes * 2u, end), load(start, at# + lanes * 3u, end));
    {{end}}
    {{for {{quads}}}}partial = combine(partial, combine(low#, high#));{{end}}
  }
  for (var half = lanes / 2u; half > 0u; half /= 2u) {
    if (lane >= half && lane < half * 2u) { partials[local] = partial; }
    workgroupBarrier();
    if (lane < half) { partial = combine(partial, partials[local + half]); }
  }
  if (lane == 0u && place < p.outputs) { store(place, start, partial); }
}
