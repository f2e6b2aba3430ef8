// A few rows of a times quantized weights, as in decoding one token. A workgroup's y says which row it takes. A team of
// LANES threads reads four rows of weights, so that each element of a that it loads serves four outputs.
#include "parameters.wgsl"
#include "result.wgsl"
#include "operands.wgsl"
#include "teams.wgsl"

const SHARERS = LANES;
const SPACING = 1u;
// The steps of k that a thread takes at a time. No block is shorter, so they have one scale and one zero point.
const STRETCH = {{stretch_quads}}u * 4u;

// The products of one stretch of a's row with the same stretch of each row of weights.
fn terms(row: u32, weight_rows: vec4u, k: u32, k_end: u32, is_whole: bool) -> vec4f {
  #for quad in stretch_quads
    let steps{{quad}} = a_steps(row, k + {{quad}}u * 4u, k_end, is_whole);
  #endfor
  var products = vec4f();
  #for lane in 4
    {
      let first = weight_rows[{{lane}}] + k;
      let block = fetch_block(first);
      let first_word = p.weights_start + first / WEIGHTS_IN_WORD;
      var sums = vec4f();
      #for quad in stretch_quads
        let bits{{quad}} = b[first_word + {{quad}}u * WEIGHT_BITS / 8u] >> ({{quad}}u * 4u * WEIGHT_BITS % 32u);
        sums = fma(centred(bits{{quad}}, zero_point_of(block)), steps{{quad}}, sums);
      #endfor
      products[{{lane}}] = scale_of(block) * ((sums.x + sums.y) + (sums.z + sums.w));
    }
  #endfor
  return products;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // 1. Find the team's rows. Those past the edge repeat the last, and their sums are never stored.
  let share = share_of(group);
  let column = (group.x * (THREADS / LANES) + thread / LANES) * 4u;
  let weight_rows = min(column + vec4u(0, 1, 2, 3), vec4(p.n - 1u)) * p.b.leading;
  let row = a_origin(share.batch) + group.y * a_side_step();

  // 2. Add up the thread's share of k: whole stretches, and then the rest.
  var sums = vec4f();
  var k = share.k_start + thread % LANES * STRETCH;
  if a_has_whole_steps() {
    for (; k + STRETCH <= share.k_end; k += LANES * STRETCH) { sums += terms(row, weight_rows, k, share.k_end, true); }
  }
  for (; k < share.k_end; k += LANES * STRETCH) { sums += terms(row, weight_rows, k, share.k_end, false); }

  // 3. The first thread of each team stores its four outputs.
  sums = team_total(sums, thread);
  if thread % LANES == 0u { store_quad(output_at(group.z, group.y, column), sums); }
}
