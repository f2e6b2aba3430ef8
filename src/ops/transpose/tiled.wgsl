// A workgroup transposes one tile in workgroup memory, so that both its reads and its writes are of neighbouring words.
#include "common.wgsl"

const ROWS = 64u;
const COLUMNS = 32u;
// The odd length of a row keeps the threads that read down a column in different banks.
var<workgroup> cells: array<array<u32, COLUMNS + 1u>, ROWS>;

@compute @workgroup_size({{threads}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  // 1. Find the tile, and the matrix that it is in.
  let across = (p.columns + COLUMNS - 1u) / COLUMNS;
  let down = (p.rows + ROWS - 1u) / ROWS;
  let start = group.x / (across * down) * p.rows * p.columns;
  let top = group.x / across % down * ROWS;
  let left = group.x % across * COLUMNS;

  // 2. Read it by rows. Past the matrix's edge, it repeats the last row or column.
  let column = local % COLUMNS;
  #for n in items
    let row{{n}} = ({{n}}u * {{threads}}u + local) / COLUMNS;
    let element{{n}} =
      element_at(start + min(top + row{{n}}, p.rows - 1u) * p.columns + min(left + column, p.columns - 1u));
  #endfor
  #for n in items
    cells[row{{n}}][column] = element{{n}};
  #endfor
  workgroupBarrier();

  // 3. Write it by columns, a whole word at a time.
  let row = local * PER_WORD % ROWS;
  #for n in words
    let column{{n}} = ({{n}}u * {{threads}}u + local) * PER_WORD / ROWS;
    if (top + row < p.rows && left + column{{n}} < p.columns) {
      var word = 0u;
      #for lane in per_word
        word |= cells[row + {{lane}}u][column{{n}}] << ({{lane}}u * BITS);
      #endfor
      out[(start + (left + column{{n}}) * p.rows + top + row) / PER_WORD] = word;
    }
  #endfor
}
