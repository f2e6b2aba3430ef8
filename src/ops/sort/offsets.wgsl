// A workgroup for each digit: how many keys have it before each block, and in one more row, in all.
@group(0) @binding(1) var<storage> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> offsets: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, {{thread_inputs}}) {
  {{thread_setup}}
  var sum = 0u;
  {{for 4}}
  let block# = local * 4u + #u;
  let before# = sum;
  sum += select(0u, counts[(min((block# + 1u) * p.block_tiles, p.tiles) - 1u) * 256u + group.x], block# < p.blocks);
  {{end}}
  let sums = scan_threads(local, sum);
  {{for 4}}if (block# < p.blocks) { offsets[block# * 256u + group.x] = sums.before + before#; }{{end}}
  if (local == 0u) { offsets[p.blocks * 256u + group.x] = sums.all; }
}
