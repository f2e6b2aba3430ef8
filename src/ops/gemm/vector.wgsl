// A matrix times a few vectors, at the speed of memory. Either of a and b may be the matrix, and a workgroup's y says
// which vector it takes. Neighbouring threads read neighbouring quads of the matrix, whichever way it is stored.
#include "result.wgsl"
#include "operands.wgsl"

const THREADS = {{threads}}u;
const MATRIX_IS_A = {{matrix_is_a}};
// Whether k runs along the lines that a buffer stores. If the matrix's does, a quad of it is four steps of k for one
// output. If not, it is one step of k for four outputs.
const IS_ALONG_K = {{matrix_is_along_k}};
const VECTOR_IS_ALONG_K = {{vector_is_along_k}};
// The threads that read side by side, the threads that share an output, and the outputs of a workgroup.
const LANES = {{lanes}}u;
const SHARERS = select(THREADS / LANES, LANES, IS_ALONG_K);
const OUTPUTS = select(LANES * 4u, THREADS / LANES, IS_ALONG_K);

var<workgroup> sums: array<vec4f, THREADS>;

// The products of the matrix's quad at `k` with the vector. Unless `is_whole`, the quad may be unaligned or cut short.
fn terms(matrix: u32, vector: u32, k: u32, is_whole: bool, k_end: u32, outputs_left: i32) -> vec4f {
  let step = select(p.{{vector}}.leading, 1u, VECTOR_IS_ALONG_K);
  let at = matrix + select(k * p.{{matrix}}.leading, k, IS_ALONG_K);
  var left: vec4f;
  if is_whole {
    left = {{matrix}}_quad(at / 4u);
  } else {
    left = {{matrix}}_partial_quad(at, select(outputs_left, i32(k_end - k), IS_ALONG_K));
  }
  if !IS_ALONG_K { return left * {{vector}}_element(vector + k * step); }
  let ks = k + vec4u(0, 1, 2, 3);
  let right = {{vector}}_elements(vector + ks * step);
  return left * select(vec4f(), right, (ks < vec4u(k_end)) | vec4(is_whole));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  // 1. Find the thread's first output, and where its part of the matrix and its vector begin.
  let sharer = select(thread / LANES, thread % LANES, IS_ALONG_K);
  let output = group.x * OUTPUTS + select(thread % LANES * 4u, thread / LANES, IS_ALONG_K);
  let outputs_left = i32(select(p.n, p.m, MATRIX_IS_A) - output);
  let batch = group.z / p.splits;
  let k_start = group.z % p.splits * p.split_depth;
  let k_end = min(k_start + p.split_depth, p.k);
  let matrix = p.{{matrix}}.start + batch * p.{{matrix}}.stride
    + select(output, output * p.{{matrix}}.leading, IS_ALONG_K);
  let vector = p.{{vector}}.start + batch * p.{{vector}}.stride
    + group.y * select(1u, p.{{vector}}.leading, VECTOR_IS_ALONG_K);

  // 2. Add up the thread's share of k: whole quads with four loads in flight, then whole quads singly, then the rest.
  const WIDTH = select(1u, 4u, IS_ALONG_K);
  const STEP = SHARERS * WIDTH;
  var sum = vec4f();
  if outputs_left > 0 {
    var k = k_start + sharer * WIDTH;
    if p.{{matrix}}.has_quads != 0u {
      for (; k + 3u * STEP + WIDTH <= k_end; k += 4u * STEP) {
        let ks = k + vec4u(0, 1, 2, 3) * STEP;
        sum += (terms(matrix, vector, ks.x, true, k_end, 4) + terms(matrix, vector, ks.y, true, k_end, 4))
          + (terms(matrix, vector, ks.z, true, k_end, 4) + terms(matrix, vector, ks.w, true, k_end, 4));
      }
      for (; k + WIDTH <= k_end; k += STEP) { sum += terms(matrix, vector, k, true, k_end, 4); }
    }
    for (; k < k_end; k += STEP) { sum += terms(matrix, vector, k, false, k_end, outputs_left); }
  }

  // 3. The threads that share an output add their sums as a tree, which ends in the first of them.
  sums[thread] = sum;
  for (var half = SHARERS / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if sharer < half {
      sum += sums[thread + half * select(LANES, 1u, IS_ALONG_K)];
      sums[thread] = sum;
    }
  }
  if sharer > 0u { return; }

  // 4. Store its one output, or its four.
  if IS_ALONG_K { sum.x = (sum.x + sum.y) + (sum.z + sum.w); }
  for (var lane = 0; lane < min(outputs_left, select(4, 1, IS_ALONG_K)); lane++) {
    let place = output + u32(lane);
    let in_matrix = select(group.y * p.c.leading + place, place * p.c.leading + group.y, MATRIX_IS_A);
    store(p.c.start + group.z * p.c.stride + in_matrix, sum[lane]);
  }
}
