@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
var<workgroup> tile: array<u32, 256>;

// Each workgroup adds up 256 numbers, halving them in each round.
@compute @workgroup_size(256)
fn sum(@builtin(local_invocation_index) i: u32,
       @builtin(workgroup_id) group: vec3u) {
  tile[i] = x[group.x * 256 + i];
  for (var half = 128u; half > 0; half /= 2) {
    if (i < half) { tile[i] += tile[i + half]; }
    workgroupBarrier();
  }
  if (i == 0) { sums[group.x] = tile[0]; }
}
