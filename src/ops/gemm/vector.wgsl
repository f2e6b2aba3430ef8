// A matrix times a few vectors, at the speed of memory. Threads that are neighbours read neighbouring quads of the
// matrix, whichever way it is stored, and those that share an output add up through workgroup memory.
const THREADS = 256u;
const IS_ALONG_K = {{is_along_k}};
const LANES = {{lanes}}u;
const SHARERS = select(THREADS / LANES, LANES, IS_ALONG_K);
const OUTPUTS = select(LANES * 4u, THREADS / LANES, IS_ALONG_K);
var<workgroup> sums: array<vec4f, THREADS>;

// The thread's terms at `k`: of one output for four steps of k, or of four outputs for one step.
fn terms(matrix: u32, vector: u32, k: u32, is_whole: bool, k_end: u32, outputs_left: i32) -> vec4f {
  let step = {{vector_step}};
  let at = matrix + select(k * p.ld{{matrix}}, k, IS_ALONG_K);
  var left: vec4f;
  if is_whole {
    left = {{matrix}}_quad(at / 4u);
  } else {
    left = {{matrix}}_some(at, select(outputs_left, i32(k_end - k), IS_ALONG_K));
  }
  if !IS_ALONG_K { return left * {{vector}}_element(vector + k * step); }
  let ks = k + vec4u(0, 1, 2, 3);
  let right = {{vector}}_elements(vector + ks * step);
  return left * select(vec4f(), right, (ks < vec4u(k_end)) | vec4(is_whole));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let sharer = select(thread / LANES, thread % LANES, IS_ALONG_K);
  let output = group.x * OUTPUTS + select(thread % LANES * 4u, thread / LANES, IS_ALONG_K);
  let batch = group.z / p.splits;
  let k_start = group.z % p.splits * p.split_depth;
  let k_end = min(k_start + p.split_depth, p.k);
  let matrix = batch * p.stride_{{matrix}} + select(output, output * p.ld{{matrix}}, IS_ALONG_K);
  let vector = batch * p.stride_{{vector}} + group.y * {{vector_spacing}};
  let outputs_left = i32({{outputs}} - output);

  const WIDTH = select(1u, 4u, IS_ALONG_K);
  const STEP = SHARERS * WIDTH;
  var sum = vec4f();
  if outputs_left > 0 {
    var k = k_start + sharer * WIDTH;
    if p.{{matrix}}_has_quads != 0u {
      // Four loads are in flight at once.
      for (; k + 3u * STEP + WIDTH <= k_end; k += 4u * STEP) {
        let ks = k + vec4u(0, 1, 2, 3) * STEP;
        sum += (terms(matrix, vector, ks.x, true, k_end, 4) + terms(matrix, vector, ks.y, true, k_end, 4))
          + (terms(matrix, vector, ks.z, true, k_end, 4) + terms(matrix, vector, ks.w, true, k_end, 4));
      }
      for (; k + WIDTH <= k_end; k += STEP) { sum += terms(matrix, vector, k, true, k_end, 4); }
    }
    for (; k < k_end; k += STEP) { sum += terms(matrix, vector, k, false, k_end, outputs_left); }
  }

  sums[thread] = sum;
  for (var half = SHARERS / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if sharer < half {
      sum += sums[thread + half * select(LANES, 1u, IS_ALONG_K)];
      sums[thread] = sum;
    }
  }
  if sharer > 0u { return; }
  if IS_ALONG_K { sum.x = (sum.x + sum.y) + (sum.z + sum.w); }
  for (var lane = 0; lane < min(outputs_left, select(4, 1, IS_ALONG_K)); lane++) {
    let place = output + u32(lane);
    store(group.z * p.stride_c + {{c_index}}, sum[lane]);
  }
}
