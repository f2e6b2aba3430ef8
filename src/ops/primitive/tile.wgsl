{{if {{subgroups}}}}enable subgroups;{{end}}
alias T = {{summed}};
const ITEMS = {{items}}u;
const TILE = ITEMS * 256u;

// One array serves every purpose in turn, so that a tile can be as large as workgroup memory.
const SCAN_CELLS = 2048u;
var<workgroup> cells: array<u32, max(TILE, SCAN_CELLS + 272u)>;

// Threads meet no bank conflict, whether they take every 256th element or ITEMS in a row.
fn cell_of(element: u32) -> u32 {
  return element ^ ((element >> 5u) & (ITEMS - 1u));
}

// The thread's place in the order of `scan_threads`.
var<private> thread: u32;

struct Sums { before: T, all: T }

fn scan_cell(index: u32) -> T {
  return bitcast<T>(cells[SCAN_CELLS + index]);
}

// `scan_threads` uses the cells from SCAN_CELLS on. A barrier must part it from any other use of those.
{{if {{portable}}}}
fn take_place(local: u32) {
  thread = local;
}

fn scan_threads(value: T) -> Sums {
  let row = thread / 16u;
  let column = thread % 16u;
  cells[SCAN_CELLS + thread] = bitcast<u32>(value);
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
// Subgroups in the high half, and their threads in the low.
var<workgroup> arrivals: atomic<u32>;
var<private> subgroup: u32;
var<private> ends_subgroup: bool;

// Each subgroup claims a run of places, so it may have any size and hold any of the threads.
fn take_place(local: u32) {
  let members = subgroupAdd(1u);
  let member = subgroupExclusiveAdd(1u);
  var claim = 0u;
  if (member == 0u) { claim = atomicAdd(&arrivals, 0x10000u + members); }
  claim = subgroupMax(claim);
  subgroup = claim >> 16u;
  thread = (claim & 0xffffu) + member;
  ends_subgroup = member + 1u == members;
}

fn scan_threads(value: T) -> Sums {
  let in_subgroup = subgroupExclusiveAdd(value);
  if (ends_subgroup) { cells[SCAN_CELLS + subgroup] = bitcast<u32>(in_subgroup + value); }
  workgroupBarrier();
  var sums = Sums();
  let count = atomicLoad(&arrivals) >> 16u;
  for (var other = 0u; other < count; other++) {
    sums.before = select(sums.before, sums.all, other == subgroup);
    sums.all += scan_cell(other);
  }
  return Sums(sums.before + in_subgroup, sums.all);
}
{{end}}
