// A tile is sorted as tags: digits in the high half of a word, and the key's place in the tile in the low. Keys and
// values then move only once, and keep their bits. Past the end of the input the digits are all ones, so those tags
// stay last.
fn tag_of(digits: u32, origin: u32, count: u32) -> u32 {
  return select(0xffff0000u, digits << 16u, origin < count) | origin;
}

// Where a tile's tag lies in `cells`. They are shuffled so that threads meet no bank conflict, whether they take tags
// in turn or each a run of ITEMS, which is a power of two.
fn cell_of(place: u32) -> u32 {
  return place ^ ((place >> 5u) & (ITEMS - 1u));
}

// The same for the counters, which are taken in runs of eight. Each row, of one counter for each thread, is shuffled
// alike.
fn counter_cell(index: u32) -> u32 {
  return index ^ ((index >> 5u) & {{counter_shuffle}}u);
}

// Sorts the tags in `cells`, stably, by the four bits from `shift` on.
fn sort_tags(local: u32, shift: u32) {
  // 1. Each thread takes a run of tags into registers, which frees the cells.
  #for n in items
    let tag{{n}} = cells[cell_of(local * ITEMS + {{n}}u)];
  #endfor
  workgroupBarrier();

  // 2. It counts them in a column of 16-bit counters of its own: digits 0 to 7 in the low halves of eight words, and
  // 8 to 15 in the high. The count that a tag finds there is its rank among the thread's tags with its digit.
  let column = counter_cell(local);
  #for row in 8
    cells[column + {{row}}u * {{threads}}u] = 0u;
  #endfor
  #for n in items
    let counter{{n}} = column + ((tag{{n}} >> shift) & 7u) * {{threads}}u;
    let half{{n}} = (tag{{n}} >> (shift - 1u)) & 16u;
    let in_thread{{n}} = cells[counter{{n}}];
    cells[counter{{n}}] = in_thread{{n}} + (1u << half{{n}});
  #endfor
  workgroupBarrier();

  // 3. A prefix sum of all the counters, digit by digit and thread by thread, turns each into the place of the first
  // tag that it counted. Both halves are summed at once, and the high ones start from the total of the low.
  var sum = 0u;
  #for n in 8
    let before{{n}} = sum;
    sum += cells[counter_cell(local * 8u + {{n}}u)];
  #endfor
  let sums = scan_threads(local, sum);
  let base = sums.before + (sums.all << 16u);
  #for n in 8
    cells[counter_cell(local * 8u + {{n}}u)] = base + before{{n}};
  #endfor
  workgroupBarrier();

  // 4. Each tag's new place is its counter's plus its rank. Once all are known, the tags overwrite the counters.
  #for n in items
    let place{{n}} = ((cells[counter{{n}}] + in_thread{{n}}) >> half{{n}}) & (TILE - 1u);
  #endfor
  workgroupBarrier();
  #for n in items
    cells[cell_of(place{{n}})] = tag{{n}};
  #endfor
  workgroupBarrier();
}
