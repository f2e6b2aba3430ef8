// How a workgroup's threads fetch tiles of a and b into registers. A tile is DEPTH steps of k by WIDTH rows of a, or
// columns of b. It is fetched in the rows that its buffer stores, with neighbouring threads at neighbouring runs.
const ROWS = {{rows}}u;
const COLUMNS = {{columns}}u;
const DEPTH = {{depth}}u;
const THREADS = {{threads}}u;
// Chromium guards against endless loops with a counter that slows them, unless a constant bounds the loop. So the loops
// over tiles run up to this, which no k reaches, and break out earlier.
const MOST_TURNS = 0x80000000u / DEPTH + 1u;

const a_WIDTH = ROWS;
const b_WIDTH = COLUMNS;

#for x in operands
  const {{x}}_RUNS_IN_ROW = select({{x}}_WIDTH, DEPTH, {{x.is_along_k}}) / {{x}}_RUN;
  const {{x}}_ROWS_AT_ONCE = THREADS / {{x}}_RUNS_IN_ROW;

  // A thread has several loads in each tile. A load is one run, or where four steps of k are to share a word, one run
  // from each of four rows. `_start` is where it lies at a k of 0.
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
    let {{x}}_in_row = thread % {{x}}_RUNS_IN_ROW * {{x}}_RUN;
    #for load in x.loads
      {
        let stored_row = thread / {{x}}_RUNS_IN_ROW + {{load}}u * {{x}}_ROWS_AT_ONCE;
        #if x.is_along_k
          let start = {{x}}_matrix + min({{x}}_first + stored_row, {{x}}_last) * p.{{x}}.leading + {{x}}_in_row;
          {{x}}_next{{load}}_0 = {{x}}_fetch_partial(start + k_last, k_left - i32({{x}}_in_row));
        #else
          let across = min({{x}}_first + {{x}}_in_row, {{x}}_last / {{x}}_RUN * {{x}}_RUN);
          let start = {{x}}_matrix + stored_row * {{x.parts}}u * p.{{x}}.leading + across;
          #for part in x.parts
            {{x}}_next{{load}}_{{part}} = {{x}}_fetch_partial(
              start + (k_last + {{part}}u) * p.{{x}}.leading,
              select(0, i32({{x}}_RUN), i32(stored_row * {{x.parts}}u + {{part}}u) < k_left));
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
