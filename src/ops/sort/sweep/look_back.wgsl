// Finds where a tile's keys go, from what the workgroups of earlier tiles publish as they run. No GPU promises that
// those go on while this one waits. So after a short wait it counts a missing tile itself, and cannot hang.

const MOST_POLLS = 64u;

// A digit's search goes from its tile's row towards row 0. It has reached this row, and has summed the later ones.
struct Search { row: u32, sum: u32, is_over: bool }

// Goes back through the column, four rows at a time, until it meets a place or has waited too long for a row.
fn walk(column: u32, so_far: Search) -> Search {
  var search = so_far;
  for (var polls = 0u; !search.is_over && polls < MOST_POLLS;) {
    #for n in 4
      let word{{n}} = atomicLoad(&tables[column + (search.row - min(search.row, {{n}}u)) * DIGITS]);
    #endfor
    #for n in 4
      if (word{{n}} == 0u) { polls++; continue; }
      search = Search(search.row - 1u, search.sum + word{{n}} % OWN_COUNT, word{{n}} >= END_PLACE);
      if (search.is_over) { break; }
    #endfor
  }
  return search;
}

// The place in the output of the tile's first key with the thread's digit. It is also a barrier.
fn look_back(local: u32, column: u32, tile: u32, segment_key: u32) -> u32 {
  var search = Search(tile, 0u, local >= DIGITS);
  loop {
    // 1. Each digit's thread gets as far as it can. Row 0 is never missing, so a vote of 0 means that all are done.
    search = walk(column, search);
    atomicStore(&exchange[local], 0u);
    let missing_row = greatest_vote(local, select(search.row, 0u, search.is_over));
    if (missing_row == 0u) { break; }

    // 2. Count the nearest missing tile, and publish that for all who wait. An END_PLACE is greater than any count, so
    // `atomicMax` keeps one that the tile's own workgroup has published meanwhile.
    for (var at = (missing_row - 1u) * TILE + local; at < missing_row * TILE; at += {{threads}}u) {
      atomicAdd(&exchange[digit_of(keys[segment_key + at])], 1u);
    }
    workgroupBarrier();
    if (local < DIGITS) { atomicMax(&tables[column + missing_row * DIGITS], OWN_COUNT | atomicLoad(&exchange[local])); }
  }
  return search.sum;
}
