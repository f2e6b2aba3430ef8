//! The matrix-vector family: fills in `vector.wgsl`. The longer side is the matrix, and the shorter a few vectors.

use super::kernels::Variant;
use super::problem::Problem;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::workgroup_size;

/// A workgroup has room for at least one team of lanes, even where that is more than the device allows.
pub fn threads(lanes: u32, device: &Properties) -> u32 {
    lanes.max(workgroup_size(device) as u32)
}

pub fn matrix_is_a(problem: &Problem) -> bool {
    problem.m >= problem.n
}

fn is_along_k(problem: &Problem) -> bool {
    if matrix_is_a(problem) { !problem.a.is_transposed } else { problem.b.is_transposed }
}

/// Workgroups along the outputs and along the vectors, and the depth that a workgroup covers in one turn of its loop.
pub fn coverage(problem: &Problem, lanes: u32, threads: u32) -> ([u64; 2], u64) {
    let (outputs, depth) =
        if is_along_k(problem) { (threads / lanes, lanes * 16) } else { (lanes * 4, threads / lanes * 4) };
    ([problem.m.max(problem.n).div_ceil(outputs.into()), problem.m.min(problem.n)], depth.into())
}

pub fn wgsl(variant: &Variant, lanes: u32) -> Result<String> {
    let (a, b) = (("a", variant.a), ("b", variant.b));
    let ((matrix_name, matrix), (vector_name, vector)) = if variant.matrix_is_a { (a, b) } else { (b, a) };
    (variant.definitions(Default::default()))
        .with("threads", variant.vector_threads)
        .with("lanes", lanes)
        .with("matrix", matrix_name)
        .with("vector", vector_name)
        .with("matrix_is_a", variant.matrix_is_a)
        .with("matrix_is_along_k", matrix.is_along_k)
        .with("vector_is_along_k", vector.is_along_k)
        .expand(include_str!("vector.wgsl"))
}
