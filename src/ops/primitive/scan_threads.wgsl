// A prefix sum of one value of type T from each of a workgroup's threads. With no subgroups there may be more than 256,
// and those after the 256th only keep the barriers.
//
// The kernel declares TILE and SCAN_CELLS. One array serves every purpose in turn, so that a tile can be as large as
// workgroup memory. `scan_threads` takes 272 cells from SCAN_CELLS on, and the kernel must put a barrier between a call
// and any other use of those cells, another call included.
var<workgroup> cells: array<u32, max(TILE, SCAN_CELLS + 272u)>;

// The sum of the values of the threads before this one, and of all threads.
struct Sums { before: T, all: T }

fn scan_cell(index: u32) -> T {
  return bitcast<T>(cells[SCAN_CELLS + index]);
}

#if in_subgroups
  fn scan_threads(local: u32, value: T) -> Sums {
    // 1. Each subgroup scans its own values. The barrier brings threads that have diverged together again.
    let subgroup = local / width;
    let lane = local % width;
    workgroupBarrier();
    let in_subgroup = subgroupExclusiveAdd(value);
    if (lane == width - 1u) { cells[SCAN_CELLS + subgroup] = bitcast<u32>(in_subgroup + value); }
    workgroupBarrier();

    // 2. Each thread adds up the subgroups' totals. `subgroupAdd` could share that work, but NVIDIA's Vulkan driver
    // miscompiles the sort's scatter with it: on an H200, keys with no values came out wrong every time.
    var sums = Sums();
    for (var other = 0u; other * width < {{threads}}u; other++) {
      sums.before = select(sums.before, sums.all, other == subgroup);
      sums.all += scan_cell(other);
    }
    return Sums(sums.before + in_subgroup, sums.all);
  }
#else
  fn scan_threads(local: u32, value: T) -> Sums {
    // 1. The threads stand in rows of 16. Each adds up the values before its own in its row.
    let row = local / 16u;
    let column = local % 16u;
    let takes_part = {{threads}} <= 256 || local < 256u;
    if (takes_part) { cells[SCAN_CELLS + local] = bitcast<u32>(value); }
    workgroupBarrier();
    var in_row = T();
    if (takes_part) {
      #for other in 15
        in_row += select(T(), scan_cell(row * 16u + {{other}}u), {{other}}u < column);
      #endfor
      if (column == 15u) { cells[SCAN_CELLS + 256u + row] = bitcast<u32>(in_row + value); }
    }
    workgroupBarrier();

    // 2. Each adds up the totals of the rows.
    var sums = Sums();
    if (takes_part) {
      #for other in thread_rows
        sums.before = select(sums.before, sums.all, {{other}}u == row);
        sums.all += scan_cell(256u + {{other}}u);
      #endfor
    }
    return Sums(sums.before + in_row, sums.all);
  }
#endif
