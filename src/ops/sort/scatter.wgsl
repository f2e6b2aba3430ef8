// The last launch of a pass, with a workgroup for each tile. It sorts the tile by the pass's digit, so that each run of
// equal digits goes out in one piece.
#include "common.wgsl"
#include "tags.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> values: array<u32>;
@group(0) @binding(3) var<storage> counts: array<u32>;
@group(0) @binding(4) var<storage> offsets: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_values: array<u32>;

// How far the keys with one digit move, from their places in the sorted tile to their places in the output. They go
// after their digit's keys in earlier tiles, and after the lower digits of all other tiles. Each thread takes a digit.
fn displacement(digit: u32, tile: u32, segment: u32, extent: Extent) -> u32 {
  let first_count = segment * extent.tiles * {{threads}}u + digit;
  let first_offset = segment * (extent.blocks + 1u) * {{threads}}u + digit;
  let at = first_count + tile * {{threads}}u;
  var before = 0u;
  if (tile % p.block_tiles > 0u) { before = counts[at - {{threads}}u]; }
  let here = counts[at] - before;
  var all = 0u;
  if (p.has_offsets == 1u) {
    before += offsets[first_offset + tile / p.block_tiles * {{threads}}u];
    all = offsets[first_offset + extent.blocks * {{threads}}u];
  } else {
    for (var other = 0u; other < extent.tiles; other++) {
      before = select(before, all, other == tile);
      all += counts[first_count + other * {{threads}}u];
    }
  }
  return before + scan_threads(digit, all - here).before;
}

@compute @workgroup_size({{threads}})
fn main(
  @builtin(workgroup_id) group: vec3u,
#if in_subgroups
  @builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) subgroups: u32, @builtin(subgroup_invocation_id) id: u32,
) {
  let local = number_threads(subgroup, subgroups, id);
#else
  @builtin(local_invocation_index) local: u32,
) {
#endif
  // 1. Fetch the tile, and meanwhile find where each digit goes. The last tiles go first, since the count has just
  // left them in the cache.
  let extent = extent_of_segment();
  if (group.x >= extent.tiles) { return; }
  let tile = extent.tiles - 1u - group.x;
  let start = tile * TILE;
  let count = min(extent.length - start, TILE);
  let segment_start = group.y * p.segment;
  let first_key = p.keys_start + segment_start + start;
  #for n in items
    let at{{n}} = {{n}}u * {{threads}}u + local;
    let key{{n}} = keys[first_key + min(at{{n}}, count - 1u)];
  #endfor
  let moved_by = segment_start + displacement(local, tile, group.y, extent);
  workgroupBarrier();

  // 2. Rank: sort the tile's tags by the digit, four bits at a time, and take the result into registers. From here on
  // the cells change their purpose with each phase, so each phase begins with a barrier.
  #for n in items
    cells[cell_of(at{{n}})] = tag_of(digit_of(key{{n}}), at{{n}}, count);
  #endfor
  workgroupBarrier();
  for (var shift = 16u; shift < 24u; shift += 4u) { sort_tags(local, shift); }
  #for n in items
    let tag{{n}} = cells[cell_of(at{{n}})];
  #endfor

  // 3. Place: the threads publish their digits' displacements, and each tag looks up its own.
  workgroupBarrier();
  cells[local] = moved_by;
  workgroupBarrier();
  #for n in items
    let to{{n}} = cells[(tag{{n}} >> 16u) & {{last_digit}}u] + at{{n}};
  #endfor

  // 4. Scatter the keys. They pass through the cells, so that both the reads and the writes are of neighbouring words.
  if (p.drops_keys == 0u) {
    workgroupBarrier();
    #for n in items
      cells[at{{n}}] = keys[first_key + min(at{{n}}, count - 1u)];
    #endfor
    workgroupBarrier();
    #for n in items
      if (at{{n}} < count) { sorted_keys[p.sorted_keys_start + to{{n}}] = cells[tag{{n}} & (TILE - 1u)]; }
    #endfor
  }

  #if has_values
    // 5. Scatter the values in the same way.
    workgroupBarrier();
    if (p.numbers_values == 1u) {
      #for n in items
        cells[at{{n}}] = start + at{{n}};
      #endfor
    } else {
      let first_value = p.values_start + segment_start + start;
      #for n in items
        cells[at{{n}}] = values[first_value + min(at{{n}}, count - 1u)];
      #endfor
    }
    workgroupBarrier();
    #for n in items
      if (at{{n}} < count) { sorted_values[p.sorted_values_start + to{{n}}] = cells[tag{{n}} & (TILE - 1u)]; }
    #endfor
  #endif
}
