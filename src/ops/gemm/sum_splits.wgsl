// Adds up the parts of a split k in a fixed order, so that results repeat bit for bit. A thread has four outputs, to
// keep several loads in flight. Where outputs are few and parts are many, `p.sum_lanes` threads share each.
#include "parameters.wgsl"
#include "result.wgsl"

@group(0) @binding(2) var<storage> parts: array<Sum>;

const THREADS = {{threads}}u;
var<workgroup> lane_sums: array<vec4<Sum>, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // 1. The lanes of an output take its parts in turn.
  let count = p.m * p.n;
  let side_by_side = THREADS / p.sum_lanes;
  let outputs = (group.x * 4u + vec4u(0, 1, 2, 3)) * side_by_side + thread % side_by_side;
  var sums = vec4<Sum>();
  for (var split = thread / side_by_side; split < p.splits; split += p.sum_lanes) {
    let at = (group.z * p.splits + split) * count + min(outputs, vec4(count - 1u));
    sums += vec4(parts[at.x], parts[at.y], parts[at.z], parts[at.w]);
  }

  // 2. The first lane adds the sums of the others.
  if p.sum_lanes > 1u {
    lane_sums[thread] = sums;
    workgroupBarrier();
    if thread >= side_by_side { return; }
    for (var other = thread + side_by_side; other < THREADS; other += side_by_side) { sums += lane_sums[other]; }
  }

  // 3. Store the results.
  let matrix = output_at(group.z, 0u, 0u);
  #for n in 4
    if outputs[{{n}}] < count { store(moved(matrix, outputs[{{n}}] / p.n, outputs[{{n}}] % p.n), sums[{{n}}]); }
  #endfor
}
