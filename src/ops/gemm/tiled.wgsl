// A workgroup computes one tile of c, through tiles of a and b in workgroup memory. Each thread keeps a block of the
// sums in registers.
#include "parameters.wgsl"
#include "result.wgsl"
#include "operands.wgsl"
#include "tiles.wgsl"
#include "cells.wgsl"

// A warp's threads cover a compact block of the tile, LANES_X wide, so that they share what they read.
const THREADS_Y = ROWS / ({{row_quads}}u * 4u);
const LANES_X = 8u;

// In workgroup memory a tile has LINES lines of cells, each PITCH long, that follow one another along k.
const LINES = {{lines}}u;
#for x in operands
  // A thread's quads are interleaved with its neighbours', this far apart, so that no two reads meet in one bank.
  const {{x}}_SPACING = {{x}}_WIDTH / {{x.thread_quads}}u;

  #if x.is_along_k
    // This operand's rows run along k, so it is transposed on its way in. Its cells are stored singly, because threads
    // must not write parts of one vector. Its lines are padded and interleaved, so that the stores fall in
    // different banks.
    const {{x}}_PITCH = {{x}}_WIDTH + 128u / LINES;
    var<workgroup> {{x}}_tile: array<Cell, {{x}}_PITCH * LINES * {{stages}}u>;
  #else
    const {{x}}_PITCH = {{x}}_WIDTH / 4u;
    var<workgroup> {{x}}_tile: array<vec4<Cell>, {{x}}_PITCH * LINES * {{stages}}u>;
  #endif
#endfor

// sumR_L_C is for row L of the thread's Rth quad of rows, and its Cth quad of columns.
#for r in row_quads
  #for l in 4
    #for c in column_quads
      var<private> sum{{r}}_{{l}}_{{c}}: vec4<Sum>;
    #endfor
  #endfor
#endfor

// The thread's cells of one line of each tile.
struct Factors {
  #for x in operands
    #for quad in x.thread_quads
      {{x}}{{quad}}: vec4<Cell>,
    #endfor
  #endfor
}

// The sums are taken to and fro along the rows, so that each product shares a factor with the one before it.
fn add_outer_product(factors: Factors) {
  #for sum in sums_in_order
    {{sum}} = multiply_add(factors.a{{sum.row}}, factors.b{{sum.column}}, {{sum}});
  #endfor
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // The thread's first quad of rows and of columns within the tile.
  let a_place = thread / LANES_X % THREADS_Y;
  let b_place = thread % LANES_X + thread / (LANES_X * THREADS_Y) * LANES_X;

  // 1. Fetch the first tiles to be multiplied, which are the last along k.
  let share = share_of(group);
  let whole_tiles = fetch_last(group, thread, share);
  #if reads_ahead
    var waiting = Factors();
  #endif

  // A thread with many sums has no registers to spare for both ways of fetching, so its kernel has the loop twice:
  // one version for aligned operands, and one for the rest. Other kernels have one version, which branches inside.
  #for version in loop_versions
    {{version.condition}} {
      for (var turn = 0u; turn < MOST_TURNS; turn++) {
        if turn > whole_tiles { break; }

        // 2. Move the fetched tiles to workgroup memory. With two stages, they go beside the previous tiles, which
        // other threads may still be reading.
        #if has_two_stages
          let stage = turn % 2u;
        #else
          const stage = 0u;
        #endif
        #for x in operands
          #for load in x.loads
            {
              let cells = {{x}}_cells{{load}}();
              #if x.is_along_k
                let at = thread % {{x}}_RUNS_IN_ROW * {{x}}_PITCH + thread / {{x}}_RUNS_IN_ROW;
                #for lane in 4
                  {{x}}_tile[stage * ({{x}}_PITCH * LINES) + at
                    + ({{lane}}u * {{x}}_RUNS_IN_ROW * {{x}}_PITCH + {{load}}u * {{x}}_ROWS_AT_ONCE)] = cells[{{lane}}];
                #endfor
              #else
                {{x}}_tile[stage * ({{x}}_PITCH * LINES) + thread + {{load}}u * THREADS] = cells;
              #endif
            }
          #endfor
        #endfor
        workgroupBarrier();

        // 3. Start to fetch the next tiles, which arrive while these are multiplied.
        if turn < whole_tiles { fetch_{{version}}(share.k_start + turn * DEPTH); }

        // 4. Multiply. For each line, read the thread's quads of a and b, and add their outer product.
        #for line in lines
          {
            #for x in operands
              #if x.is_along_k
                const {{x}}_line = {{line}}u % 4u * {{x}}_RUNS_IN_ROW + {{line}}u / 4u;
                let {{x}}_at = stage * ({{x}}_PITCH * LINES) + {{x}}_place * 4u;
              #else
                let {{x}}_at = stage * ({{x}}_PITCH * LINES) + {{x}}_place;
              #endif
            #endfor
            let factors = Factors(
              #for x in operands
                #for quad in x.thread_quads
                  #if x.is_along_k
                    vec4(
                      #for lane in 4
                        {{x}}_tile[{{x}}_at + ({{x}}_line * {{x}}_PITCH + {{quad}}u * {{x}}_SPACING + {{lane}}u)],
                      #endfor
                    ),
                  #else
                    {{x}}_tile[{{x}}_at + ({{line}}u * {{x}}_PITCH + {{quad}}u * {{x}}_SPACING / 4u)],
                  #endif
                #endfor
              #endfor
            );
            #if reads_ahead
              // Each line waits for the next to be read, so that the thread has work straight after the barriers.
              add_outer_product(waiting);
              waiting = factors;
            #else
              add_outer_product(factors);
            #endif
          }
        #endfor
        #if !has_two_stages
          workgroupBarrier();
        #endif
      }
    }
  #endfor
  #if reads_ahead
    add_outer_product(waiting);
  #endif

  // 5. Store the sums. A tile that lies wholly inside c, and has no need of c's old values, goes without any checks.
  let matrix = output_at(group.z, 0u, 0u);
  let first = moved(matrix, group.y * ROWS + a_place * 4u, group.x * COLUMNS + b_place * 4u);
  let has_whole_words = ((p.c.start + matrix.index) | p.c.leading) % PER_WORD == 0u;
  if p.beta == 0.0 && has_whole_words && all((group.xy + 1u) * vec2(COLUMNS, ROWS) <= vec2(p.n, p.m)) {
    #for r in row_quads
      #for l in 4
        #for c in column_quads
          overwrite_quad(moved(first, {{r}}u * a_SPACING + {{l}}u, {{c}}u * b_SPACING), sum{{r}}_{{l}}_{{c}});
        #endfor
      #endfor
    #endfor
  } else {
    #for r in row_quads
      #for l in 4
        #for c in column_quads
          store_quad(moved(first, {{r}}u * a_SPACING + {{l}}u, {{c}}u * b_SPACING), sum{{r}}_{{l}}_{{c}});
        #endfor
      #endfor
    #endfor
  }
}
