//! Fills in `vector.wgsl`. The longer side is the matrix, and the shorter a few vectors.

use super::problem::Problem;
use crate::ops::template::fill;
use crate::wgsl::include_wgsl;

const THREADS: u32 = 256;

pub fn matrix_is_a(problem: &Problem) -> bool {
    problem.m >= problem.n
}

fn is_along_k(problem: &Problem) -> bool {
    if matrix_is_a(problem) { !problem.a.is_transposed } else { problem.b.is_transposed }
}

/// Workgroups along the outputs and along the vectors, and the depth that a workgroup covers in one turn of its loop.
pub fn coverage(problem: &Problem, lanes: u32) -> ([u64; 2], u64) {
    let (outputs, depth) =
        if is_along_k(problem) { (THREADS / lanes, lanes * 16) } else { (lanes * 4, THREADS / lanes * 4) };
    ([problem.m.max(problem.n).div_ceil(outputs.into()), problem.m.min(problem.n)], depth.into())
}

pub fn wgsl(problem: &Problem, lanes: u32) -> String {
    let (matrix, vector, outputs, c_index, vector_is_along_k) = match matrix_is_a(problem) {
        true => ("a", "b", "p.m", "place * p.ldc + group.y", problem.b.is_transposed),
        false => ("b", "a", "p.n", "group.y * p.ldc + place", !problem.a.is_transposed),
    };
    let (step, spacing) = if vector_is_along_k { ("1u", "p.ld{{vector}}") } else { ("p.ld{{vector}}", "1u") };
    fill(
        include_wgsl!("vector.wgsl"),
        &[
            ("is_along_k", &is_along_k(problem)),
            ("lanes", &lanes),
            ("vector_step", &step),
            ("vector_spacing", &spacing),
            ("matrix", &matrix),
            ("vector", &vector),
            ("outputs", &outputs),
            ("c_index", &c_index),
        ],
    )
}
