// Moves a tile's marked elements to their places. By now each total includes those of the earlier tiles.
#include "common.wgsl"

@group(0) @binding(2) var<storage> marks: array<u32>;
@group(0) @binding(3) var<storage> totals: array<u32>;
@group(0) @binding(4) var<storage> x: array<u32>;
@group(0) @binding(5) var<storage, read_write> values: array<u32>;
@group(0) @binding(6) var<storage, read_write> kept: array<u32>;
@group(0) @binding(7) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Find the tile. The last go first, since the marking has just left them in the cache.
  let tile = p.tiles - 1u - group.x;
  if (group.x == 0u && local == 0u) { kept[0] = totals[tile]; }
  if (tile * TILE >= taking_part(p.length)) { return; }
  var before_tile = 0u;
  if (tile > 0u) { before_tile = totals[tile - 1u]; }

  // 2. Fetch the elements that are kept. Each has the same bit in its mark, in all of a thread's rows.
  let own_bit = 1u << (local % ITEMS);
  #for n in 16
    let at{{n}} = tile * TILE + {{n}}u * {{threads}}u + local;
    let mark{{n}} = marks[at{{n}} / ITEMS];
    var element{{n}} = 0u;
    if ((mark{{n}} & own_bit) != 0u) { element{{n}} = x[p.x_start + at{{n}}]; }
  #endfor

  // 3. Store each after those that are kept before it.
  #for n in 16
    if ((mark{{n}} & own_bit) != 0u) {
      let to = before_tile + (mark{{n}} >> 16u) + countOneBits(mark{{n}} & (own_bit - 1u));
      values[to] = element{{n}};
      #if has_indices
        indices[to] = at{{n}};
      #endif
    }
  #endfor
}
