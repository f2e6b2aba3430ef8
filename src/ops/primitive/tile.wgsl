alias T = {{summed}};
const ITEMS = {{items}}u;
const TILE = ITEMS * 256u;

// One array serves every purpose in turn, so that a tile can be as large as workgroup memory.
// The kernel says where its SCAN_CELLS begin.
var<workgroup> cells: array<u32, max(TILE, SCAN_CELLS + 272u)>;

struct Sums { before: T, all: T }

fn scan_cell(index: u32) -> T {
  return bitcast<T>(cells[SCAN_CELLS + index]);
}

// A barrier must part `scan_threads` from any other use of the cells from SCAN_CELLS on.
{{if {{portable}}}}
// In 16 rows of 16.
fn scan_threads(local: u32, value: T) -> Sums {
  let row = local / 16u;
  let column = local % 16u;
  cells[SCAN_CELLS + local] = bitcast<u32>(value);
  workgroupBarrier();
  var in_row = T();
  {{for 15}}in_row += select(T(), scan_cell(row * 16u + #u), #u < column);{{end}}
  if (column == 15u) { cells[SCAN_CELLS + 256u + row] = bitcast<u32>(in_row + value); }
  workgroupBarrier();
  var sums = Sums();
  {{for 16}}
  sums.before = select(sums.before, sums.all, #u == row);
  sums.all += scan_cell(256u + #u);
  {{end}}
  return Sums(sums.before + in_row, sums.all);
}
{{end}}
{{if {{subgroups}}}}
// Each subgroup scans its own values, and then adds up the totals of all. Barriers bring threads that have diverged
// together again.
fn scan_threads(local: u32, value: T) -> Sums {
  let subgroup = local / width;
  let lane = local % width;
  workgroupBarrier();
  let in_subgroup = subgroupExclusiveAdd(value);
  if (lane == width - 1u) { cells[SCAN_CELLS + subgroup] = bitcast<u32>(in_subgroup + value); }
  workgroupBarrier();
  var sums = Sums();
  for (var first = 0u; first * width < 256u; first += width) {
    let total = select(T(), scan_cell(first + lane), (first + lane) * width < 256u);
    sums.before += select(T(), total, first + lane < subgroup);
    sums.all += total;
  }
  return Sums(subgroupAdd(sums.before) + in_subgroup, subgroupAdd(sums.all));
}
{{end}}
