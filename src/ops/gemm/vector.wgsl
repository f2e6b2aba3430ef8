// A matrix times a few vectors, at the speed of memory. Either of a and b may be the matrix, and a workgroup's y says
// which vector it takes. LANES neighbouring threads read neighbouring quads of the matrix, whichever way it is stored.
#include "parameters.wgsl"
#include "result.wgsl"
#include "operands.wgsl"
#include "teams.wgsl"

const MATRIX_IS_A = {{matrix_is_a}};
// Whether k runs along the rows that the matrix's buffer stores. If it does, a quad is four steps of k for one output.
// If not, it is one step of k for four outputs.
const IS_ALONG_K = {{matrix_is_along_k}};
const SHARERS = select(THREADS / LANES, LANES, IS_ALONG_K);
const SPACING = select(LANES, 1u, IS_ALONG_K);
const OUTPUTS = select(LANES * 4u, THREADS / LANES, IS_ALONG_K);

// The products of the matrix's quad at `k` with the vector. Unless `is_whole`, the quad may be unaligned or cut short.
// Terms for outputs past the edge are never stored.
fn terms(matrix: u32, vector: u32, k: u32, k_end: u32, is_whole: bool) -> vec4<Sum> {
  #if matrix_is_along_k
    return {{matrix}}_steps(matrix, k, k_end, is_whole) * {{vector}}_steps(vector, k, k_end, is_whole);
  #else
    let at = matrix + k * {{matrix}}_step();
    let factor = {{vector}}_element(vector + k * {{vector}}_step());
    if is_whole { return {{matrix}}_quad({{matrix}}_fetch_aligned(at)) * factor; }
    return {{matrix}}_quad({{matrix}}_fetch_unaligned(at)) * factor;
  #endif
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // 1. Find the thread's first output, and where its part of the matrix and its vector begin.
  let sharer = thread / SPACING % SHARERS;
  let output = group.x * OUTPUTS + select(thread % LANES * 4u, thread / LANES, IS_ALONG_K);
  let outputs_left = i32(select(p.n, p.m, MATRIX_IS_A) - output);
  let share = share_of(group);
  let matrix = {{matrix}}_origin(share.batch) + output * {{matrix}}_side_step();
  let vector = {{vector}}_origin(share.batch) + group.y * {{vector}}_side_step();

  // 2. Add up the thread's share of k: whole quads with several loads in flight, then singly, and then the rest.
  const WIDTH = select(1u, 4u, IS_ALONG_K);
  const STEP = SHARERS * WIDTH;
  const IN_FLIGHT = {{in_flight}}u;
  var sum = vec4<Sum>();
  if outputs_left > 0 {
    var k = share.k_start + sharer * WIDTH;
    if p.{{matrix}}_is_aligned != 0u && (!IS_ALONG_K || {{vector}}_has_whole_steps()) {
      for (; k + (IN_FLIGHT - 1u) * STEP + WIDTH <= share.k_end; k += IN_FLIGHT * STEP) {
        #for load in in_flight
          sum += terms(matrix, vector, k + {{load}}u * STEP, share.k_end, true);
        #endfor
      }
      for (; k + WIDTH <= share.k_end; k += STEP) { sum += terms(matrix, vector, k, share.k_end, true); }
    }
    for (; k < share.k_end; k += STEP) { sum += terms(matrix, vector, k, share.k_end, false); }
  }

  // 3. The first thread of each team stores its one output, or its four.
  sum = team_total(sum, thread);
  if sharer > 0u { return; }
  if IS_ALONG_K { sum.x = (sum.x + sum.y) + (sum.z + sum.w); }
  for (var lane = 0; lane < min(outputs_left, select(4, 1, IS_ALONG_K)); lane++) {
    let place = select(vec2(group.y, output + u32(lane)), vec2(output + u32(lane), group.y), MATRIX_IS_A);
    store(output_at(group.z, place.x, place.y), sum[lane]);
  }
}
