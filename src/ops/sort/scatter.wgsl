// Sorts a tile by one digit, so that each run of equal digits goes out in one piece.
@group(0) @binding(1) var<storage> counts: array<u32>;
@group(0) @binding(2) var<storage> offsets: array<u32>;
@group(0) @binding(3) var<storage> keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(5) var<storage> values: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_values: array<u32>;

// For the digit `local`: from a key's place in the sorted tile to its place in the output.
fn displacement(local: u32, tile: u32) -> u32 {
  let at = tile * 256u + local;
  var before = 0u;
  if (tile % p.block_tiles > 0u) { before = counts[at - 256u]; }
  let here = counts[at] - before;
  var all = 0u;
  if (p.has_offsets == 1u) {
    before += offsets[tile / p.block_tiles * 256u + local];
    all = offsets[p.blocks * 256u + local];
  } else {
    for (var other = 0u; other < p.tiles; other++) {
      before = select(before, all, other == tile);
      all += counts[other * 256u + local];
    }
  }
  return before + scan_threads(local, all - here).before;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, {{thread_inputs}}) {
  {{thread_setup}}
  let tile = p.tiles - 1u - group.x;
  let start = tile * TILE;
  let count = min(p.length - start, TILE);
  {{for {{items}}}}
  let at# = #u * 256u + local;
  let key# = keys[start + min(at#, count - 1u)];
  {{end}}
  let moved_by = displacement(local, tile);
  workgroupBarrier();
  {{for {{items}}}}cells[cell_of(at#)] = tag_of(digit_of(key#), at#, count);{{end}}
  workgroupBarrier();
  for (var shift = 16u; shift < 24u; shift += 4u) { sort_tags(local, shift); }

  {{for {{items}}}}let tag# = cells[cell_of(at#)];{{end}}
  workgroupBarrier();
  cells[local] = moved_by;
  workgroupBarrier();
  {{for {{items}}}}let to# = cells[(tag# >> 16u) & 255u] + at#;{{end}}
  workgroupBarrier();
  {{for {{items}}}}cells[at#] = keys[start + min(at#, count - 1u)];{{end}}
  workgroupBarrier();
  {{for {{items}}}}if (at# < count) { sorted_keys[to#] = cells[tag# & (TILE - 1u)]; }{{end}}
  {{if {{variant}}}}
  workgroupBarrier();
  {{for {{items}}}}cells[at#] = values[start + min(at#, count - 1u)];{{end}}
  workgroupBarrier();
  {{for {{items}}}}if (at# < count) { sorted_values[to#] = cells[tag# & (TILE - 1u)]; }{{end}}
  {{end}}
}
