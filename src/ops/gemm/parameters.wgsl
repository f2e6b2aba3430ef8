// The parameters of every GEMM kernel.

// Where a matrix lies in its binding, in elements.
struct Placement {
  start: u32,
  // From one stored row to the next.
  leading: u32,
  // From one matrix to the next, along each axis of the batch.
  outer_stride: u32, inner_stride: u32,
}

struct Parameters {
  a: Placement, b: Placement, c: Placement,
  m: u32, n: u32, k: u32,
  // The length of the batch's inner axis.
  inner_batch: u32,
  // The parts that k is split into, the steps of k in each, and the threads that add up the parts of one output.
  splits: u32, split_depth: u32, sum_lanes: u32,
  // 1 if each stored row starts where a run does, so that one load fetches a whole run. See `operands.wgsl`.
  a_is_aligned: u32, b_is_aligned: u32,
  alpha: f32, beta: f32,
  // Only for quantized weights. A block has 2^`block_shift` of them, and a row has `blocks`. The starts count words.
  block_shift: u32, blocks: u32, weights_start: u32, scales_start: u32, zero_points_start: u32,
  #if has_epilogue
    arguments: ArgumentWords,
  #endif
}

@group(0) @binding(0) var<uniform> p: Parameters;

// Sums of two 8-bit operands are i32, and so exact. All others are f32.
alias Sum = {{sum_type}};

// How far one matrix of a batch lies from the first.
fn batch_offset(placement: Placement, batch: u32) -> u32 {
  return batch / p.inner_batch * placement.outer_stride + batch % p.inner_batch * placement.inner_stride;
}

// A workgroup's z says which product of the batch it works on, and where k is split, on which part of k.
struct Share { batch: u32, k_start: u32, k_end: u32 }

fn share_of(group: vec3u) -> Share {
  let k_start = group.z % p.splits * p.split_depth;
  return Share(group.z / p.splits, k_start, min(k_start + p.split_depth, p.k));
}
