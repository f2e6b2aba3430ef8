// Adds up the parts of a split k in a fixed order, so that results repeat bit for bit.
#include "result.wgsl"

@group(0) @binding(2) var<storage> parts: array<f32>;

// A workgroup has this many outputs, and this many threads for each.
const OUTPUTS = {{outputs}}u;
const LANES = {{lanes}}u;
var<workgroup> sums: array<array<f32, OUTPUTS>, LANES>;

@compute @workgroup_size(OUTPUTS, LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  // 1. The threads of an output take its parts in turn.
  let count = p.m * p.n;
  let output = min(group.x * OUTPUTS + thread.x, count - 1u);
  var sum = 0.0;
  for (var split = thread.y; split < p.splits; split += LANES) {
    sum += parts[(group.z * p.splits + split) * count + output];
  }
  sums[thread.y][thread.x] = sum;
  workgroupBarrier();

  // 2. The output's first thread adds the sums of the others, and stores the result.
  if thread.y == 0u && group.x * OUTPUTS + thread.x < count {
    for (var lane = 1u; lane < LANES; lane++) { sum += sums[lane][thread.x]; }
    store(p.c.start + group.z * p.c.stride + output / p.n * p.c.leading + output % p.n, sum);
  }
}
