// What every GEMM kernel shares. A workgroup's z is its batch and, where k is split, its part of k.
struct Problem {
  m: u32, n: u32, k: u32,
  lda: u32, ldb: u32, ldc: u32,
  stride_a: u32, stride_b: u32, stride_c: u32,
  splits: u32, split_depth: u32,
  // Whether an operand may be read four elements at a time.
  a_has_quads: u32, b_has_quads: u32,
  alpha: f32, beta: f32,
}
@group(0) @binding(0) var<uniform> p: Problem;
