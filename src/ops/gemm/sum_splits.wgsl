// Adds up the parts of a split k in a fixed order, so that results repeat bit for bit.
@group(0) @binding(2) var<storage, read> parts: array<f32>;

const OUTPUTS = 32u;
const LANES = 8u;
var<workgroup> sums: array<array<f32, OUTPUTS>, LANES>;

@compute @workgroup_size(OUTPUTS, LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let count = p.m * p.n;
  let output = min(group.x * OUTPUTS + thread.x, count - 1u);
  var sum = 0.0;
  for (var split = thread.y; split < p.splits; split += LANES) {
    sum += parts[(group.z * p.splits + split) * count + output];
  }
  sums[thread.y][thread.x] = sum;
  workgroupBarrier();
  if thread.y == 0u && group.x * OUTPUTS + thread.x < count {
    for (var lane = 1u; lane < LANES; lane++) { sum += sums[lane][thread.x]; }
    store(group.z * p.stride_c + output / p.n * p.ldc + output % p.n, sum);
  }
}
