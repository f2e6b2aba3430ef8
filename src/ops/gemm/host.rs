//! GEMM on the host, for dry mode.

use super::problem::{Matrix, Problem};

fn element(matrix: &Matrix, numbers: &[f64], batch: u64, row: u64, column: u64) -> f64 {
    let (row, column) = if matrix.is_transposed { (column, row) } else { (row, column) };
    numbers[(batch * matrix.stride + row * matrix.leading + column) as usize]
}

/// `inputs` are the bytes of a, b and, unless it is overwritten, the result. Gives the result's.
pub fn gemm(problem: &Problem, mut inputs: Vec<Vec<u8>>) -> Vec<u8> {
    let Problem { m, n, k, alpha, beta, a, b, c, result, .. } = *problem;
    let mut bytes = if problem.overwrites_result() { vec![0; result.byte_length() as usize] } else { inputs.remove(2) };
    let (a_numbers, b_numbers) = (a.slice.dtype.decode_all(&inputs[0]), b.slice.dtype.decode_all(&inputs[1]));
    let size = result.dtype.size() as usize;
    for (batch, row) in (0..problem.batch).flat_map(|batch| (0..m).map(move |row| (batch, row))) {
        let mut sums = vec![0.0; n as usize];
        for depth in 0..k {
            let left = element(&a, &a_numbers, batch, row, depth);
            (0..).zip(&mut sums).for_each(|(column, sum)| *sum += left * element(&b, &b_numbers, batch, depth, column));
        }
        let stored = &mut bytes[(batch * c.stride + row * c.leading) as usize * size..][..n as usize * size];
        for (sum, earlier) in sums.iter_mut().zip(result.dtype.decode_all(stored)) {
            *sum = alpha * *sum + if beta == 0.0 { 0.0 } else { beta * earlier };
        }
        stored.copy_from_slice(&result.dtype.encode_all(&sums));
    }
    bytes
}
