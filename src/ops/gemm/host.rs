//! GEMM on the host, for dry mode. It sums in f64, and needs no memory beyond its inputs and its result.

use super::problem::{Matrix, Problem};
use crate::data::{Bytes, DType};
use crate::error::Result;

/// A row's sums are kept for this many columns at a time.
const COLUMNS_AT_ONCE: usize = 1024;

fn index_of(matrix: &Matrix, batch: u64, row: u64, column: u64) -> usize {
    let (row, column) = if matrix.is_transposed { (column, row) } else { (row, column) };
    (batch * matrix.stride + row * matrix.leading + column) as usize
}

fn element(matrix: &Matrix, bytes: &[u8], batch: u64, row: u64, column: u64) -> f64 {
    let index = index_of(matrix, batch, row, column);
    match matrix.slice.dtype {
        DType::F16 => DType::F16.decode(u16::from_le_bytes(bytes.as_chunks().0[index]).into()),
        _ => f32::from_le_bytes(bytes.as_chunks().0[index]).into(),
    }
}

/// `inputs` are the bytes of a, b and, unless it is overwritten, the result. Gives the result's.
pub fn gemm(problem: &Problem, mut inputs: Vec<Vec<u8>>) -> Result<Vec<u8>> {
    let Problem { m, n, k, alpha, beta, a, b, c, result, .. } = *problem;
    let mut output =
        if problem.overwrites_result() { Bytes::zeroed_vec(result.byte_length())? } else { inputs.remove(2) };
    let size = result.dtype.size() as usize;
    let mut sums = Vec::new();
    for (batch, row) in (0..problem.batch).flat_map(|batch| (0..m).map(move |row| (batch, row))) {
        for first in (0..n).step_by(COLUMNS_AT_ONCE) {
            sums.clear();
            sums.resize(COLUMNS_AT_ONCE.min((n - first) as usize), 0.0);
            for depth in 0..k {
                let left = element(&a, &inputs[0], batch, row, depth);
                for (column, sum) in (first..).zip(&mut sums) {
                    *sum += left * element(&b, &inputs[1], batch, depth, column);
                }
            }
            for (column, sum) in (first..).zip(&sums) {
                let earlier = if beta == 0.0 { 0.0 } else { beta * element(&c, &output, batch, row, column) };
                let bits = result.dtype.encode(alpha * sum + earlier).to_le_bytes();
                output[index_of(&c, batch, row, column) * size..][..size].copy_from_slice(&bits[..size]);
            }
        }
    }
    Ok(output)
}
