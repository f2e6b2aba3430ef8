// How a workgroup's threads share the work of fetching tiles of a and b. A tile is DEPTH steps of k by WIDTH rows of a,
// or columns of b. It is fetched in the lines that its buffer stores, with neighbouring threads at neighbouring quads.
const ROWS = {{rows}}u;
const COLUMNS = {{columns}}u;
const DEPTH = {{depth}}u;
const THREADS = {{threads}}u;

const a_WIDTH = ROWS;
const b_WIDTH = COLUMNS;

// A tile's first row or column, and how many of them the whole matrix has.
struct Extent { first: u32, length: u32 }
fn a_extent(group: vec3u) -> Extent { return Extent(group.y * ROWS, p.m); }
fn b_extent(group: vec3u) -> Extent { return Extent(group.x * COLUMNS, p.n); }

#for x in operands
  const {{x}}_QUADS_IN_LINE = select({{x}}_WIDTH, DEPTH, {{x.is_along_k}}) / 4u;
  const {{x}}_LINES = select(DEPTH, {{x}}_WIDTH, {{x.is_along_k}});
  const {{x}}_LINES_AT_ONCE = THREADS / {{x}}_QUADS_IN_LINE;

  // `_step` is the distance from one k to the next. `_start` is where quad `quad` of line `line` of a tile lies at a k
  // of 0: rows and columns past the edge repeat valid ones, and their sums are never stored. `_fetch_last` fetches
  // from the last tile along k, which may be partial.
  #if x.is_along_k
    fn {{x}}_step() -> u32 { return 1u; }

    fn {{x}}_start(extent: Extent, batch: u32, line: u32, quad: u32) -> u32 {
      let matrix = p.{{x}}.start + batch * p.{{x}}.stride;
      return matrix + min(extent.first + line, extent.length - 1u) * p.{{x}}.leading + quad * 4u;
    }

    fn {{x}}_fetch_last(extent: Extent, start: u32, line: u32, quad: u32, k_last: u32, k_end: u32) -> Quad {
      return {{x}}_partial_quad(start + k_last, i32(k_end - k_last - quad * 4u));
    }
  #else
    fn {{x}}_step() -> u32 { return p.{{x}}.leading; }

    fn {{x}}_start(extent: Extent, batch: u32, line: u32, quad: u32) -> u32 {
      let matrix = p.{{x}}.start + batch * p.{{x}}.stride;
      return matrix + line * p.{{x}}.leading + min(extent.first + quad * 4u, (extent.length - 1u) & ~3u);
    }

    fn {{x}}_fetch_last(extent: Extent, start: u32, line: u32, quad: u32, k_last: u32, k_end: u32) -> Quad {
      let count = select(0, i32(extent.length - extent.first - quad * 4u), k_last + line < k_end);
      return {{x}}_partial_quad(start + k_last * p.{{x}}.leading, count);
    }
  #endif
#endfor
