// How a workgroup's threads fetch tiles of a and b into registers. A tile is DEPTH steps of k by WIDTH rows of a, or
// columns of b. It is fetched in the lines that its buffer stores, with neighbouring threads at neighbouring runs.
const ROWS = {{rows}}u;
const COLUMNS = {{columns}}u;
const DEPTH = {{depth}}u;
const THREADS = {{threads}}u;
// No k has more tiles. Chromium slows a loop with a counter of its own, unless a constant bounds it.
const MOST_TURNS = 0x80000000u / DEPTH + 1u;

const a_WIDTH = ROWS;
const b_WIDTH = COLUMNS;

#for x in operands
  const {{x}}_RUNS_IN_LINE = select({{x}}_WIDTH, DEPTH, {{x.is_along_k}}) / {{x}}_RUN;
  const {{x}}_LINES_AT_ONCE = THREADS / {{x}}_RUNS_IN_LINE;

  // A thread has several loads in each tile. A load is one run, or where four steps of k are to share a word, one run
  // from each of four lines. `_start` is where it lies at a k of 0.
  #for load in x.loads
    var<private> {{x}}_start{{load}}: u32;
    #for part in x.parts
      var<private> {{x}}_next{{load}}_{{part}}: {{x}}_Fetched;
    #endfor
  #endfor
#endfor

// Fetches the last tiles along k, and gives how many whole ones come before them. Only the last can be partial, so with
// those out of the way the other fetches need no guards.
fn fetch_last(group: vec3u, thread: u32, share: Share) -> u32 {
  let k_last = (max(share.k_end, 1u) - 1u) / DEPTH * DEPTH;
  let k_left = i32(share.k_end - k_last);
  // The tile's first row and column, and the last that the product has. Those past the edge repeat valid ones, and
  // their sums are never stored.
  let a_first = group.y * ROWS;
  let b_first = group.x * COLUMNS;
  let a_last = p.m - 1u;
  let b_last = p.n - 1u;

  #for x in operands
    let {{x}}_matrix = {{x}}_origin(share.batch);
    let {{x}}_in_line = thread % {{x}}_RUNS_IN_LINE * {{x}}_RUN;
    #for load in x.loads
      {
        let line = thread / {{x}}_RUNS_IN_LINE + {{load}}u * {{x}}_LINES_AT_ONCE;
        #if x.is_along_k
          let start = {{x}}_matrix + min({{x}}_first + line, {{x}}_last) * p.{{x}}.leading + {{x}}_in_line;
          {{x}}_next{{load}}_0 = {{x}}_fetch_partial(start + k_last, k_left - i32({{x}}_in_line));
        #else
          let across = min({{x}}_first + {{x}}_in_line, {{x}}_last / {{x}}_RUN * {{x}}_RUN);
          let start = {{x}}_matrix + line * {{x.parts}}u * p.{{x}}.leading + across;
          #for part in x.parts
            {{x}}_next{{load}}_{{part}} = {{x}}_fetch_partial(
              start + (k_last + {{part}}u) * p.{{x}}.leading,
              select(0, i32({{x}}_RUN), i32(line * {{x.parts}}u + {{part}}u) < k_left));
          #endfor
        #endif
        {{x}}_start{{load}} = start;
      }
    #endfor
  #endfor
  return (k_last - share.k_start) / DEPTH;
}

// `fetch_aligned` and `fetch_unaligned` fetch the whole tiles that begin at `k`.
#for alignment in alignments
  fn fetch_{{alignment}}(k: u32) {
    #for x in operands
      #for load in x.loads
        #for part in x.parts
          {{x}}_next{{load}}_{{part}} = {{x}}_fetch_{{alignment}}({{x}}_start{{load}} + (k + {{part}}u) * {{x}}_step());
        #endfor
      #endfor
    #endfor
  }
#endfor

fn are_aligned() -> bool { return (p.a_is_aligned & p.b_is_aligned) != 0u; }

fn fetch_either(k: u32) {
  if are_aligned() { fetch_aligned(k); } else { fetch_unaligned(k); }
}
