// A workgroup computes one tile of c, through tiles of a and b in workgroup memory. Each thread keeps a block of the
// sums in registers.
#include "result.wgsl"
#include "operands.wgsl"
#include "tiles.wgsl"

// A warp's threads cover a compact block of the tile, LANES_X wide, so that they share what they read.
const THREADS_Y = ROWS / ({{row_quads}}u * 4u);
const LANES_X = 8u;

#for x in operands
  // A thread's quads are interleaved with its neighbours', this far apart, so that no two reads meet in one bank.
  const {{x}}_SPACING = {{x}}_WIDTH / {{x.thread_quads}}u;

  // In workgroup memory a tile has one line, PITCH long, for each step of k.
  #if x.is_along_k
    // So this operand is transposed on its way in. Its cells are floats, because threads must not write parts of one
    // vector. Its lines are padded and interleaved, so that the scattered stores fall in different banks.
    const {{x}}_PITCH = {{x}}_WIDTH + 128u / DEPTH;
    var<workgroup> {{x}}_tile: array<f32, {{x}}_PITCH * DEPTH * {{stages}}u>;
  #else
    const {{x}}_PITCH = {{x}}_WIDTH / 4u;
    var<workgroup> {{x}}_tile: array<vec4f, {{x}}_PITCH * DEPTH * {{stages}}u>;
  #endif
#endfor

fn store_at_edge(start: u32, row: u32, column: u32, sums: vec4f) {
  if row >= p.m { return; }
  for (var lane = 0u; lane < 4u && column + lane < p.n; lane++) {
    store(start + row * p.c.leading + column + lane, sums[lane]);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // The thread's first quad of rows and of columns within the tile. sumR_L_C is for row L of its Rth quad of rows, and
  // its Cth quad of columns.
  let a_place = thread / LANES_X % THREADS_Y;
  let b_place = thread % LANES_X + thread / (LANES_X * THREADS_Y) * LANES_X;
  #for r in row_quads
    #for l in 4
      #for c in column_quads
        var sum{{r}}_{{l}}_{{c}} = vec4f();
      #endfor
    #endfor
  #endfor

  // 1. Fetch the last tiles along k into registers. Only they can be partial, so with those out of the way the loop
  // needs no guards.
  let batch = group.z / p.splits;
  let k_start = group.z % p.splits * p.split_depth;
  let k_end = min(k_start + p.split_depth, p.k);
  let k_last = (max(k_end, 1u) - 1u) / DEPTH * DEPTH;
  #for x in operands
    let {{x}}_quad_in_line = thread % {{x}}_QUADS_IN_LINE;
    #for load in x.loads
      let {{x}}_line{{load}} = thread / {{x}}_QUADS_IN_LINE + {{load}}u * {{x}}_LINES_AT_ONCE;
      let {{x}}_start{{load}} = {{x}}_start({{x}}_extent(group), batch, {{x}}_line{{load}}, {{x}}_quad_in_line);
      var {{x}}_next{{load}} = {{x}}_fetch_last(
        {{x}}_extent(group), {{x}}_start{{load}}, {{x}}_line{{load}}, {{x}}_quad_in_line, k_last, k_end);
    #endfor
  #endfor

  // A thread with many sums has no registers to spare for both ways of fetching, so its kernel has the loop twice:
  // one version for aligned operands, and one for the rest. Other kernels have one version, which branches inside.
  let has_quads = (p.a.has_quads & p.b.has_quads) != 0u;
  #for version in loop_versions
    #if version.is_aligned
      if has_quads
    #endif
    #if version.is_unaligned
      else
    #endif
    {
      var k = k_start;
      var turn = 0u;
      loop {
        // 2. Move the fetched tiles to workgroup memory. With two stages, they go beside the previous tiles, which
        // other threads may still be reading.
        #if has_two_stages
          let stage = turn % 2u;
        #else
          const stage = 0u;
        #endif
        #for x in operands
          #for load in x.loads
            #if x.is_along_k
              #for lane in 4
                {{x}}_tile[stage * ({{x}}_PITCH * DEPTH)
                  + ({{x}}_quad_in_line + {{lane}}u * {{x}}_QUADS_IN_LINE) * {{x}}_PITCH
                  + {{x}}_line{{load}}] = {{x}}_next{{load}}[{{lane}}];
              #endfor
            #else
              {{x}}_tile[stage * ({{x}}_PITCH * DEPTH) + thread + {{load}}u * THREADS] = {{x}}_next{{load}};
            #endif
          #endfor
        #endfor
        workgroupBarrier();

        // 3. Start to fetch the next tiles, which arrive while these are multiplied.
        if k < k_last {
          if {{version.is_aligned}} || (!{{version.is_unaligned}} && has_quads) {
            #for x in operands
              #for load in x.loads
                {{x}}_next{{load}} = {{x}}_quad({{x}}_start{{load}} / 4u + k / 4u * {{x}}_step());
              #endfor
            #endfor
          } else {
            #for x in operands
              #for load in x.loads
                {{x}}_next{{load}} = {{x}}_unaligned_quad({{x}}_start{{load}} + k * {{x}}_step());
              #endfor
            #endfor
          }
        }

        // 4. Multiply. For each step of k, read the thread's quads of a and b, and add their outer product.
        #for step in depth
          {
            #for x in operands
              #if x.is_along_k
                const {{x}}_line = {{step}}u % 4u * {{x}}_QUADS_IN_LINE + {{step}}u / 4u;
                let {{x}}_at = stage * ({{x}}_PITCH * DEPTH) + {{x}}_place * 4u;
                #for quad in x.thread_quads
                  let {{x}}{{quad}} = vec4f(
                    #for lane in 4
                      {{x}}_tile[{{x}}_at + ({{x}}_line * {{x}}_PITCH + {{quad}}u * {{x}}_SPACING + {{lane}}u)],
                    #endfor
                  );
                #endfor
              #else
                let {{x}}_at = stage * ({{x}}_PITCH * DEPTH) + {{x}}_place;
                #for quad in x.thread_quads
                  let {{x}}{{quad}} = {{x}}_tile[{{x}}_at + ({{step}}u * {{x}}_PITCH + {{quad}}u * {{x}}_SPACING / 4u)];
                #endfor
              #endif
            #endfor
            #for r in row_quads
              #for l in 4
                #for c in column_quads
                  sum{{r}}_{{l}}_{{c}} = fma(vec4f(a{{r}}[{{l}}]), b{{c}}, sum{{r}}_{{l}}_{{c}});
                #endfor
              #endfor
            #endfor
          }
        #endfor
        #if !has_two_stages
          workgroupBarrier();
        #endif

        if k >= k_last { break; }
        k += DEPTH;
        turn++;
      }
    }
  #endfor

  // 5. Store the sums. A tile that lies wholly inside c, and has no need of c's old values, goes without any checks.
  let c_start = p.c.start + group.z * p.c.stride;
  let row = group.y * ROWS + a_place * 4u;
  let column = group.x * COLUMNS + b_place * 4u;
  let has_whole_words = (c_start | p.c.leading) % PER_WORD == 0u;
  if p.beta == 0.0 && has_whole_words && all((group.xy + 1u) * vec2(COLUMNS, ROWS) <= vec2(p.n, p.m)) {
    #for r in row_quads
      #for l in 4
        #for c in column_quads
          overwrite_quad(
            c_start + (row + ({{r}}u * a_SPACING + {{l}}u)) * p.c.leading + column + {{c}}u * b_SPACING,
            sum{{r}}_{{l}}_{{c}});
        #endfor
      #endfor
    #endfor
  } else {
    #for r in row_quads
      #for l in 4
        #for c in column_quads
          store_at_edge(
            c_start, row + ({{r}}u * a_SPACING + {{l}}u), column + {{c}}u * b_SPACING, sum{{r}}_{{l}}_{{c}});
        #endfor
      #endfor
    #endfor
  }
}
