// Adds up the parts of a split k in a fixed order, so that results repeat bit for bit. A thread has one quad of
// outputs. Where outputs are few and parts are many, `p.sum_lanes` threads share each quad.
#include "parameters.wgsl"
#include "result.wgsl"

@group(0) @binding(2) var<storage> parts: array<vec4<Sum>>;

const THREADS = {{threads}}u;
var<workgroup> lane_sums: array<vec4<Sum>, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // 1. The lanes of a quad take its parts in turn.
  let quads_in_row = (p.n + 3u) / 4u;
  let quads = p.m * quads_in_row;
  let side_by_side = THREADS / p.sum_lanes;
  let quad = group.x * side_by_side + thread % side_by_side;
  var sums = vec4<Sum>();
  for (var split = thread / side_by_side; split < p.splits; split += p.sum_lanes) {
    sums += parts[(group.z * p.splits + split) * quads + min(quad, quads - 1u)];
  }

  // 2. The first lane adds the sums of the others.
  if p.sum_lanes > 1u {
    lane_sums[thread] = sums;
    workgroupBarrier();
    if thread >= side_by_side { return; }
    for (var other = thread + side_by_side; other < THREADS; other += side_by_side) { sums += lane_sums[other]; }
  }

  // 3. Store the results. A quad past the last is in a row that c does not have.
  store_quad(output_at(group.z, quad / quads_in_row, quad % quads_in_row * 4u), sums);
}
