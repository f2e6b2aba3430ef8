// The textbook tiled matrix multiply. It has no edge checks, so it is wrong unless TILE divides N.

override TILE: u32;
override N: u32;

@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

// Room for the largest tile that a workgroup can have. Safari fails on a length computed from overrides.
const ROOM = 32 * 32;
var<workgroup> a_tile: array<f32, ROOM>;
var<workgroup> b_tile: array<f32, ROOM>;

@compute @workgroup_size(TILE, TILE)
fn multiply(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  var sum = 0.0;
  for (var start = 0u; start + TILE <= N; start += TILE) {
    a_tile[local.y * TILE + local.x] = a[id.y * N + start + local.x];
    b_tile[local.y * TILE + local.x] = b[(start + local.y) * N + id.x];
    workgroupBarrier();
    for (var i = 0u; i < TILE; i++) {
      sum += a_tile[local.y * TILE + i] * b_tile[i * TILE + local.x];
    }
    workgroupBarrier();
  }
  if (id.x < N && id.y < N) { c[id.y * N + id.x] = sum; }
}
