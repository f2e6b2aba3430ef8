// An odd number of passes leaves the result in scratch buffers. This brings back the elements that take part.
#include "common.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> values: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_values: array<u32>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let end = min((group.x + 1u) * TILE, taking_part(p.segment));
  for (var place = group.x * TILE + local; place < end; place += {{threads}}u) {
    let at = group.y * p.segment + place;
    sorted_keys[p.sorted_keys_start + at] = keys[p.keys_start + at];
    #if has_values
      sorted_values[p.sorted_values_start + at] = values[p.values_start + at];
    #endif
  }
}
