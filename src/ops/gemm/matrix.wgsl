// A workgroup computes one tile of c on the hardware's matrix units. They multiply blocks of 16 × 16 f16, which they
// read from workgroup memory, and sum in f32. Each subgroup has a share of the tile's blocks.
enable f16;
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);

#include "result.wgsl"
#include "operands.wgsl"
#include "tiles.wgsl"

const SUBGROUPS = THREADS / 32u;
// The columns and rows of one subgroup.
const SHARE = vec2({{column_blocks}}u, {{row_blocks}}u) * 16u;
const SUBGROUPS_X = COLUMNS / SHARE.x;

alias a_Block = subgroup_matrix_left<f16, 16, 16>;
alias b_Block = subgroup_matrix_right<f16, 16, 16>;
alias Sums = subgroup_matrix_result<f32, 16, 16>;

#for x in operands
  // A tile lies as its operand does, since the matrix units take either order. Two quads after each line spread the
  // lines over the memory banks.
  const {{x}}_PITCH = {{x}}_QUADS_IN_LINE + 2u;
  var<workgroup> {{x}}_tile: array<vec4<f16>, {{x}}_LINES * {{x}}_PITCH>;
#endfor

// One block of sums for each subgroup. A block's elements can be reached only through memory.
var<workgroup> results: array<f32, SUBGROUPS * 256u>;

// Stores `results` to c. `block` says which block of its share each subgroup has put there.
fn store_results(group: vec3u, thread: u32, block: vec2u) {
  workgroupBarrier();
  for (var turn = 0u; turn < 8u / PER_WORD; turn++) {
    let at = (thread + turn * THREADS) * PER_WORD;
    let subgroup = vec2(at / 256u % SUBGROUPS_X, at / 256u / SUBGROUPS_X);
    let place = group.xy * vec2(COLUMNS, ROWS) + subgroup * SHARE + block * 16u + vec2(at % 16u, at / 16u % 16u);
    let index = p.c.start + group.z * p.c.stride + place.y * p.c.leading + place.x;
    if place.y >= p.m { continue; }
    if p.beta == 0.0 && index % PER_WORD == 0u && place.x + PER_WORD <= p.n {
      overwrite_word(index, vec2(results[at], results[at + PER_WORD - 1u]));
    } else {
      for (var lane = 0u; lane < PER_WORD && place.x + lane < p.n; lane++) { store(index + lane, results[at + lane]); }
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) thread: u32,
  @builtin(subgroup_id) subgroup_id: u32,
) {
  // The subgroup's first row and column within the tile, and the sums of its blocks.
  let subgroup = subgroup_id % SUBGROUPS;
  let a_place = subgroup / SUBGROUPS_X * SHARE.y;
  let b_place = subgroup % SUBGROUPS_X * SHARE.x;
  #for r in row_blocks
    #for c in column_blocks
      var sum{{r}}_{{c}} = Sums();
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

  var k = k_start;
  loop {
    // 2. Move the fetched tiles to workgroup memory.
    #for x in operands
      #for load in x.loads
        {{x}}_tile[{{x}}_line{{load}} * {{x}}_PITCH + {{x}}_quad_in_line] = bitcast<vec4<f16>>({{x}}_next{{load}});
      #endfor
    #endfor
    workgroupBarrier();

    // 3. Start to fetch the next tiles, which arrive while these are multiplied. Aligned operands have a kernel of
    // their own, because a branch here would cost registers.
    if k < k_last {
      #for x in operands
        #for load in x.loads
          #if has_quads
            {{x}}_next{{load}} = {{x}}_quad({{x}}_start{{load}} / 4u + k / 4u * {{x}}_step());
          #else
            {{x}}_next{{load}} = {{x}}_unaligned_quad({{x}}_start{{load}} + k * {{x}}_step());
          #endif
        #endfor
      #endfor
    }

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

    if k >= k_last { break; }
    k += DEPTH;
  }

  // 5. Store the sums, one block of each subgroup at a time.
  #for r in row_blocks
    #for c in column_blocks
      subgroupMatrixStore<row_major>(&results, subgroup * 256u, sum{{r}}_{{c}}, 16u);
      store_results(group, thread, vec2({{c}}u, {{r}}u));
    #endfor
  #endfor
}
