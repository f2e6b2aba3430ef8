// For each tile and digit: how many keys have that digit, from the start of the block to the end of the tile.
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
var<workgroup> histogram: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let end = min((group.x + 1u) * p.block_tiles, p.tiles);
  for (var tile = group.x * p.block_tiles; tile < end; tile++) {
    let first = tile * TILE + local;
    {{for {{items}}}}let key# = keys[min(first + #u * 256u, p.length - 1u)];{{end}}
    workgroupBarrier();
    {{for {{items}}}}if (first + #u * 256u < p.length) { atomicAdd(&histogram[digit_of(key#)], 1u); }{{end}}
    workgroupBarrier();
    counts[tile * 256u + local] = atomicLoad(&histogram[local]);
  }
}
