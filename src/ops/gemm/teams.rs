//! The matrix-vector families: fills in `vector.wgsl` and `quantized.wgsl`. In the first, the longer side is the matrix
//! and the shorter a few vectors. In the second, the weights are the matrix.

use super::problem::Problem;
use super::variant::Variant;
use super::weights::LEAST_BLOCK_SIZE;
use crate::device::Properties;
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::workgroup_size;

/// The quads of the matrix that a thread of `vector.wgsl` loads before it waits for the first.
const IN_FLIGHT: u32 = 4;
/// The steps of k that a thread of `quantized.wgsl` takes at a time. They must have one scale.
const STRETCH: u32 = LEAST_BLOCK_SIZE as u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Team {
    /// This many threads read side by side.
    pub lanes: u32,
    /// In a workgroup. By default, as many as other built-ins have on the device.
    pub threads: Option<u32>,
}

impl Team {
    /// A workgroup has room for at least one team of lanes, even where that is more than the device allows.
    pub fn threads_on(&self, device: &Properties) -> u32 {
        self.threads.unwrap_or_else(|| self.lanes.max(workgroup_size(device) as u32))
    }

    /// Workgroups along the outputs and along the vectors, and the depth that one covers in a turn of its loop.
    pub fn coverage(&self, problem: &Problem, device: &Properties) -> ([u64; 2], u64) {
        let (lanes, teams) = (self.lanes, self.threads_on(device) / self.lanes);
        let ([outputs, vectors], [width, depth]) = match problem {
            Problem { weights: Some(_), .. } => ([problem.n, problem.m], [teams * 4, lanes * STRETCH]),
            _ if is_along_k(problem) => (sides(problem), [teams, lanes * 4 * IN_FLIGHT]),
            _ => (sides(problem), [lanes * 4, teams * IN_FLIGHT]),
        };
        ([outputs.div_ceil(width.into()), vectors], depth.into())
    }

    /// For a team that is fitted to the device.
    pub fn definitions(&self, variant: &Variant) -> Definitions {
        let (matrix, vector, operand) = if variant.matrix_is_a { ("a", "b", variant.a) } else { ("b", "a", variant.b) };
        (variant.shared_definitions(|_, _| Definitions::new()))
            .with("threads", self.threads.unwrap_or(self.lanes))
            .with("lanes", self.lanes)
            .with("stretch_quads", STRETCH / 4)
            .with("in_flight", IN_FLIGHT)
            .with("matrix", matrix)
            .with("vector", vector)
            .with("matrix_is_a", variant.matrix_is_a)
            .with("matrix_is_along_k", operand.is_along_k)
            .with_file("teams.wgsl", include_str!("teams.wgsl"))
    }
}

pub fn matrix_is_a(problem: &Problem) -> bool {
    problem.m >= problem.n
}

/// Whether k runs along the rows that the matrix's buffer stores.
pub fn is_along_k(problem: &Problem) -> bool {
    if matrix_is_a(problem) { !problem.a.is_transposed } else { problem.b.is_transposed }
}

/// The matrix's outputs, and the vectors.
fn sides(problem: &Problem) -> [u64; 2] {
    [problem.m.max(problem.n), problem.m.min(problem.n)]
}

/// The same product. A single vector that is given as a column is taken as a row, which is read in runs.
pub fn with_vector_as_row(problem: &Problem) -> Problem {
    let Problem { a, b, .. } = *problem;
    if matrix_is_a(problem) {
        Problem { b: b.as_row().filter(|_| !b.is_transposed).unwrap_or(b), ..*problem }
    } else {
        Problem { a: a.as_row().filter(|_| a.is_transposed).unwrap_or(a), ..*problem }
    }
}
