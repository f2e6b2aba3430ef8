// c = a × b for square matrices whose side is a multiple of the tile's.
const TILE = 16u;

@group(0) @binding(0) var<uniform> side: u32;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

var<workgroup> a_tile: array<array<f32, TILE>, TILE>;
var<workgroup> b_tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn product(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  var sum = 0.0;
  for (var start = 0u; start < side; start += TILE) {
    a_tile[local.y][local.x] = a[id.y * side + start + local.x];
    b_tile[local.y][local.x] = b[(start + local.y) * side + id.x];
    workgroupBarrier();
    for (var k = 0u; k < TILE; k++) {
      sum += a_tile[local.y][k] * b_tile[k][local.x];
    }
    workgroupBarrier();
  }
  c[id.y * side + id.x] = sum;
}
