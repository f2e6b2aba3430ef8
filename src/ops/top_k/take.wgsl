// Takes the first k of each segment, given the order that sorts it.

struct Parameters {
  x_start: u32, segment: u32, k: u32, results: u32,
}

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage> x: array<u32>;
@group(0) @binding(2) var<storage> places: array<u32>;
@group(0) @binding(3) var<storage, read_write> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size({{threads}})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= p.results) { return; }
  let start = id.x / p.k * p.segment;
  let index = places[start + id.x % p.k];
  values[id.x] = x[p.x_start + start + index];
  indices[id.x] = index;
}
