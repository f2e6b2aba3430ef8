// A tile is sorted as tags: digits in the high half, and the element's place in the tile in the low. Keys and
// values then move once, and keep their bits. Past the end of the input the digits are all ones, so those stay last.
fn tag_of(digits: u32, origin: u32, count: u32) -> u32 {
  return select(0xffff0000u, digits << 16u, origin < count) | origin;
}

// Threads meet no bank conflict, whether they take every 256th element or ITEMS, a power of two, in a row.
fn cell_of(element: u32) -> u32 {
  return element ^ ((element >> 5u) & (ITEMS - 1u));
}

fn counter_cell(index: u32) -> u32 {
  return index ^ ((index >> 5u) & 7u);
}

// Sorts the tags in `cells`, stably, by four bits. Each thread counts its own run of tags in a column of 16-bit
// counters: digits 0 to 7 in the low halves of eight words, 8 to 15 in the high. Their prefix sum gives the places.
fn sort_tags(local: u32, shift: u32) {
  {{for {{items}}}}let tag# = cells[cell_of(local * ITEMS + #u)];{{end}}
  workgroupBarrier();
  let column = counter_cell(local);
  {{for 8}}cells[column + #u * 256u] = 0u;{{end}}
  {{for {{items}}}}
  let counter# = column + ((tag# >> shift) & 7u) * 256u;
  let half# = (tag# >> (shift - 1u)) & 16u;
  let in_thread# = cells[counter#];
  cells[counter#] = in_thread# + (1u << half#);
  {{end}}
  workgroupBarrier();
  var sum = 0u;
  {{for 8}}
  let before# = sum;
  sum += cells[counter_cell(local * 8u + #u)];
  {{end}}
  let sums = scan_threads(local, sum);
  let base = sums.before + (sums.all << 16u);
  {{for 8}}cells[counter_cell(local * 8u + #u)] = base + before#;{{end}}
  workgroupBarrier();
  {{for {{items}}}}let place# = ((cells[counter#] + in_thread#) >> half#) & (TILE - 1u);{{end}}
  workgroupBarrier();
  {{for {{items}}}}cells[cell_of(place#)] = tag#;{{end}}
  workgroupBarrier();
}
