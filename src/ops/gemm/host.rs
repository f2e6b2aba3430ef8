//! GEMM on the host, for dry mode. It sums in f64, and needs no memory beyond its inputs and its result.

use super::layout::Matrix;
use super::problem::Problem;
use super::weights::Weights;
use crate::data::{Bytes, DType, Slice};
use crate::error::Result;
use smallvec::SmallVec;

/// A row's sums are kept for this many columns at a time.
const COLUMNS_AT_ONCE: usize = 1024;

/// a and b, any scales and zero points, and last the result, unless it is overwritten.
pub fn inputs(problem: &Problem) -> SmallVec<[Slice; 5]> {
    let (scales, zero_points) = problem.weights.map_or((None, None), |it| (Some(it.scales), it.zero_points));
    let result = (!problem.overwrites_result()).then_some(problem.result);
    [Some(problem.a.slice), Some(problem.b.slice), scales, zero_points, result].into_iter().flatten().collect()
}

/// Takes the bytes of the `inputs`, and gives those of the result.
pub fn gemm(problem: &Problem, mut inputs: Vec<Vec<u8>>) -> Result<Vec<u8>> {
    let Problem { m, n, k, batch: [_, inner], alpha, beta, a, b, c, weights, is_exact, result } = *problem;
    let earlier = if problem.overwrites_result() { None } else { inputs.pop() };
    let mut output = earlier.map_or_else(|| Bytes::zeroed_vec(result.byte_length()), Ok)?;
    let size = result.dtype.size() as usize;
    let mut sums = Vec::new();
    let batches = (0..problem.products()).map(|batch| [batch / inner, batch % inner]);
    for (batch, row) in batches.flat_map(|batch| (0..m).map(move |row| (batch, row))) {
        for first in (0..n).step_by(COLUMNS_AT_ONCE) {
            sums.clear();
            sums.resize(COLUMNS_AT_ONCE.min((n - first) as usize), 0.0);
            for depth in 0..k {
                let left = element(a.slice.dtype, &inputs[0], index_of(&a, batch, row, depth));
                for (column, sum) in (first..).zip(&mut sums) {
                    let right = match &weights {
                        Some(weights) => weight(weights, &inputs[1..], column, depth),
                        None => element(b.slice.dtype, &inputs[1], index_of(&b, batch, depth, column)),
                    };
                    *sum += left * right;
                }
            }
            for (column, &sum) in (first..).zip(&sums) {
                let index = index_of(&c, batch, row, column);
                let sum = if is_exact { f64::from(sum as i64 as i32) } else { sum };
                let earlier = if beta == 0.0 { 0.0 } else { beta * element(result.dtype, &output, index) };
                let bits = result.dtype.encode(alpha * sum + earlier).to_le_bytes();
                output[index * size..][..size].copy_from_slice(&bits[..size]);
            }
        }
    }
    Ok(output)
}

fn index_of(matrix: &Matrix, [outer, inner]: [u64; 2], row: u64, column: u64) -> usize {
    let (row, column) = if matrix.is_transposed { (column, row) } else { (row, column) };
    (outer * matrix.strides[0] + inner * matrix.strides[1] + row * matrix.leading + column) as usize
}

fn element(dtype: DType, bytes: &[u8], index: usize) -> f64 {
    match dtype.size() {
        1 => dtype.decode(bytes[index].into()),
        2 => dtype.decode(u16::from_le_bytes(bytes.as_chunks().0[index]).into()),
        _ => f32::from_le_bytes(bytes.as_chunks().0[index]).into(),
    }
}

/// `bytes` are those of b, of the scales and of any zero points.
fn weight(weights: &Weights, bytes: &[Vec<u8>], row: u64, depth: u64) -> f64 {
    let Weights { bits, block_size, blocks, scales, .. } = *weights;
    let field_at = |bytes: &[u8], bit: u64| f64::from(u32::from(bytes[(bit / 8) as usize] >> (bit % 8)) % (1 << bits));
    let block = depth / block_size;
    let zero_point = match bytes.get(2) {
        Some(zero_points) => field_at(zero_points, row * weights.zero_point_bytes() * 8 + block * bits),
        None => f64::from(1 << (bits - 1)),
    };
    let scale = element(scales.dtype, &bytes[1], (row * blocks + block) as usize);
    (field_at(&bytes[0], (row * blocks * block_size + depth) * bits) - zero_point) * scale
}
