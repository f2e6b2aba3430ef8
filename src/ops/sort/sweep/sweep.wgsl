// A whole pass in one launch. This is the OneSweep of Adinets and Merrill.
#include "common.wgsl"
#include "vote.wgsl"
#include "table.wgsl"
#include "ranking.wgsl"
#include "look_back.wgsl"

@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> values: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_values: array<u32>;
// A word for each thread, for the two fallbacks.
var<workgroup> exchange: array<atomic<u32>, {{threads}}>;
// How far each digit's keys move, from the sorted tile to the output.
var<workgroup> displacements: array<u32, DIGITS>;
var<workgroup> ticket: u32;

// The place in the output of the tag at this place in the sorted tile.
fn place_of(tag: u32, at: u32) -> u32 {
  return displacements[tag >> 16u] + at;
}

fn sweep_tile(local: u32, segment: u32, tile: u32, extent: Extent) {
  // 1. Fetch the tile, and count each team's digits.
  let start = tile * TILE;
  let count = min(extent.length - start, TILE);
  let segment_start = segment * p.segment;
  let first_key = p.keys_start + segment_start + start;
  #for n in items
    let origin{{n}} = origin_of(local, {{n}}u);
    let key{{n}} = keys[first_key + min(origin{{n}}, count - 1u)];
  #endfor
  #for n in items
    let digit{{n}} = digit_at(key{{n}}, origin{{n}}, count);
    atomicAdd(&counters[local / TEAM][digit{{n}}], 1u);
  #endfor
  workgroupBarrier();

  // 2. Each of the first threads takes a digit. It publishes the tile's count, and turns the teams' counts into the
  // places in the sorted tile at which their runs begin.
  let column = column_of(local, segment, p.shift);
  let own_word = column + (tile + 1u) * DIGITS;
  var here = 0u;
  var before_team = array<u32, {{teams}}>();
  if (local < DIGITS) {
    #for team in teams
      before_team[{{team}}] = here;
      here += atomicLoad(&counters[{{team}}][local]);
    #endfor
    atomicStore(&tables[own_word], OWN_COUNT | here);
  }
  let lower = scan_threads(local, here).before;
  if (local < DIGITS) {
    #for team in teams
      atomicStore(&counters[{{team}}][local], lower + before_team[{{team}}]);
    #endfor
  }
  workgroupBarrier();

  // 3. Rank: each key claims a place for its tag.
  #for n in items
    cells[atomicAdd(&counters[local / TEAM][digit{{n}}], 1u)] = (digit{{n}} << 16u) | origin{{n}};
  #endfor

  // 4. Look back for where each digit's keys go in the output, and publish where they end.
  let first_place = look_back(local, column, tile, first_key - start);
  if (local < DIGITS) {
    atomicStore(&tables[own_word], END_PLACE | (first_place + here));
    displacements[local] = segment_start + first_place - lower;
  }

  // 5. Take the tags into registers, and check their order. Then clear the counters for the next tile.
  var is_unstable = false;
  #for n in items
    let at{{n}} = {{n}}u * {{threads}}u + local;
    var tag{{n}} = cells[at{{n}}];
    is_unstable |= tag{{n}} < cells[max(at{{n}}, 1u) - 1u];
  #endfor
  if (greatest_vote(local, u32(is_unstable)) > 0u) {
    place_tags_again(local, first_key, count);
    #for n in items
      tag{{n}} = cells[at{{n}}];
    #endfor
    workgroupBarrier();
  }
  for (var digit = local % TEAM; digit < DIGITS; digit += TEAM) { atomicStore(&counters[local / TEAM][digit], 0u); }

  // 6. The keys pass through the cells, so that both the reads and the writes are of neighbouring words. Meanwhile,
  // fetch the values.
  if (p.drops_keys == 0u) {
    #for n in items
      cells[origin{{n}}] = key{{n}};
    #endfor
  }
  #if has_values
    #for n in items
      var value{{n}} = start + origin{{n}};
    #endfor
    if (p.numbers_values == 0u) {
      #for n in items
        value{{n}} = values[p.values_start + segment_start + start + min(origin{{n}}, count - 1u)];
      #endfor
    }
  #endif
  workgroupBarrier();

  // 7. Scatter the keys.
  if (p.drops_keys == 0u) {
    #for n in items
      if (at{{n}} < count) {
        sorted_keys[p.sorted_keys_start + place_of(tag{{n}}, at{{n}})] = cells[tag{{n}} & 0xffffu];
      }
    #endfor
  }

  #if has_values
    // 8. Scatter the values in the same way.
    workgroupBarrier();
    #for n in items
      cells[origin{{n}}] = value{{n}};
    #endfor
    workgroupBarrier();
    #for n in items
      if (at{{n}} < count) {
        sorted_values[p.sorted_values_start + place_of(tag{{n}}, at{{n}})] = cells[tag{{n}} & 0xffffu];
      }
    #endfor
  #endif
}

// Workgroups take tiles by ticket, so each earlier tile is under way or done. That also lets the grid be small, so that
// with a low count few workgroups start only to find no work.
@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let extent = extent_of_segment();
  if (group.x >= extent.tiles) { return; }
  loop {
    if (local == 0u) {
      ticket = atomicAdd(&tables[column_of(0u, group.y, p.shift) + (p.table_rows - 1u) * DIGITS], 1u);
    }
    let tile = workgroupUniformLoad(&ticket);
    if (tile >= extent.tiles) { return; }
    sweep_tile(local, group.y, tile, extent);
  }
}
