// A workgroup computes one tile of c on the hardware's matrix units. They multiply blocks of 16 × 16 f16, which they
// read from workgroup memory, and sum in f32. Each subgroup has a portion of the tile's blocks.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);

#include "parameters.wgsl"
#include "result.wgsl"
#include "operands.wgsl"
#include "tiles.wgsl"

const SUBGROUPS = THREADS / 32u;
// The columns and rows of one subgroup.
const PORTION = vec2({{column_blocks}}u, {{row_blocks}}u) * 16u;
const SUBGROUPS_X = COLUMNS / PORTION.x;

alias a_Block = subgroup_matrix_left<f16, 16, 16>;
alias b_Block = subgroup_matrix_right<f16, 16, 16>;
alias Sums = subgroup_matrix_result<f32, 16, 16>;

#for x in operands
  // A tile lies as its operand does, since the matrix units take either order. Two quads after each row spread the
  // rows over the memory banks.
  const {{x}}_PITCH = {{x}}_RUNS_IN_ROW * 2u + 2u;
  var<workgroup> {{x}}_tile: array<vec4<f16>, select(DEPTH, {{x}}_WIDTH, {{x.is_along_k}}) * {{x}}_PITCH>;
#endfor

// One block of sums for each subgroup. A block's elements can be reached only through memory.
var<workgroup> results: array<f32, SUBGROUPS * 256u>;

// Stores `results` to c. `block` says which block of its portion each subgroup has put there.
fn store_results(tile: Output, thread: u32, block: vec2u) {
  workgroupBarrier();
  for (var turn = 0u; turn < 8u / PER_WORD; turn++) {
    let at = (thread + turn * THREADS) * PER_WORD;
    let subgroup = vec2(at / 256u % SUBGROUPS_X, at / 256u / SUBGROUPS_X);
    let place = subgroup * PORTION + block * 16u + vec2(at % 16u, at / 16u % 16u);
    let output = moved(tile, place.y, place.x);
    if output.row >= p.m { continue; }
    if p.beta == 0.0 && (p.c.start + output.index) % PER_WORD == 0u && output.column + PER_WORD <= p.n {
      overwrite_word(output, vec2(results[at], results[at + PER_WORD - 1u]));
    } else {
      for (var lane = 0u; lane < PER_WORD && output.column + lane < p.n; lane++) {
        store(moved(output, 0u, lane), results[at + lane]);
      }
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) thread: u32,
  @builtin(subgroup_id) subgroup_number: u32,
) {
  // The subgroup's first row and column within the tile, and the sums of its blocks.
  let subgroup = subgroup_number % SUBGROUPS;
  let a_place = subgroup / SUBGROUPS_X * PORTION.y;
  let b_place = subgroup % SUBGROUPS_X * PORTION.x;
  #for r in row_blocks
    #for c in column_blocks
      var sum{{r}}_{{c}} = Sums();
    #endfor
  #endfor

  // 1. Fetch the first tiles to be multiplied, which are the last along k.
  let share = share_of(group);
  let whole_tiles = fetch_last(group, thread, share);

  for (var turn = 0u; turn < MOST_TURNS; turn++) {
    if turn > whole_tiles { break; }

    // 2. Move the fetched tiles to workgroup memory. A run is two quads.
    #for x in operands
      #for load in x.loads
        {
          let words = {{x}}_words({{x}}_next{{load}}_0);
          let row = thread / {{x}}_RUNS_IN_ROW + {{load}}u * {{x}}_ROWS_AT_ONCE;
          let at = row * {{x}}_PITCH + thread % {{x}}_RUNS_IN_ROW * 2u;
          {{x}}_tile[at] = bitcast<vec4<f16>>(words.xy);
          {{x}}_tile[at + 1u] = bitcast<vec4<f16>>(words.zw);
        }
      #endfor
    #endfor
    workgroupBarrier();

    // 3. Start to fetch the next tiles, which arrive while these are multiplied. Aligned operands have a kernel of
    // their own, because a branch here would cost registers.
    if turn < whole_tiles { fetch_{{alignment}}(share.k_start + turn * DEPTH); }

    // 4. Multiply. For each 16 steps of k, load the subgroup's blocks of a and b, and add the product of every pair.
    #for step in depth_blocks
      {
        #for x in operands
          #for block in x.blocks
            #if x.is_along_k
              let {{x}}_at{{block}} = {{x}}_place * {{x}}_PITCH + ({{block}}u * 16u * {{x}}_PITCH + {{step}}u * 4u);
            #else
              let {{x}}_at{{block}} = {{x}}_place / 4u + ({{step}}u * 16u * {{x}}_PITCH + {{block}}u * 4u);
            #endif
            #if x.is_transposed
              let {{x}}{{block}} = subgroupMatrixLoad<{{x}}_Block, col_major>(
            #else
              let {{x}}{{block}} = subgroupMatrixLoad<{{x}}_Block, row_major>(
            #endif
                &{{x}}_tile, {{x}}_at{{block}}, {{x}}_PITCH);
          #endfor
        #endfor
        #for r in row_blocks
          #for c in column_blocks
            sum{{r}}_{{c}} = subgroupMatrixMultiplyAccumulate(a{{r}}, b{{c}}, sum{{r}}_{{c}});
          #endfor
        #endfor
      }
    #endfor
    workgroupBarrier();
  }

  // 5. Store the sums, one block of each subgroup at a time.
  let tile = output_at(group.z, group.y * ROWS, group.x * COLUMNS);
  #for r in row_blocks
    #for c in column_blocks
      subgroupMatrixStore<row_major>(&results, subgroup * 256u, sum{{r}}_{{c}}, 16u);
      store_results(tile, thread, vec2({{c}}u, {{r}}u));
    #endfor
  #endfor
}
