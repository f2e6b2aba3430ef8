//! The uniform of every GEMM kernel.

use super::configs::Plan;
use super::layout::Matrix;
use super::problem::Problem;
use crate::data::Slice;
use crate::ops::Context;
use bytemuck::{Pod, Zeroable};

/// As in `parameters.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    a: Placement,
    b: Placement,
    c: Placement,
    m: u32,
    n: u32,
    k: u32,
    inner_batch: u32,
    splits: u32,
    split_depth: u32,
    pub sum_lanes: u32,
    pub a_is_aligned: u32,
    pub b_is_aligned: u32,
    alpha: f32,
    beta: f32,
    block_shift: u32,
    blocks: u32,
    weights_start: u32,
    scales_start: u32,
    zero_points_start: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    start: u32,
    leading: u32,
    outer_stride: u32,
    inner_stride: u32,
}

impl Parameters {
    /// The public fields belong to one kernel or another, and are left for its launch to set.
    pub fn of(context: &Context, problem: &Problem, plan: &Plan) -> Parameters {
        let placement = |matrix: &Matrix| Placement {
            start: matrix.start,
            leading: matrix.leading as u32,
            outer_stride: matrix.strides[0] as u32,
            inner_stride: matrix.strides[1] as u32,
        };
        let plain = Parameters {
            a: placement(&problem.a),
            b: placement(&problem.b),
            c: placement(&problem.c),
            m: problem.m as u32,
            n: problem.n as u32,
            k: problem.k as u32,
            inner_batch: problem.batch[1] as u32,
            splits: plan.splits as u32,
            split_depth: plan.split_depth as u32,
            alpha: problem.alpha as f32,
            beta: problem.beta as f32,
            ..Zeroable::zeroed()
        };
        let first_word = |slice: Slice| context.start_of(&slice.words());
        problem.weights.map_or(plain, |weights| Parameters {
            block_shift: weights.block_size.ilog2(),
            blocks: weights.blocks as u32,
            weights_start: first_word(problem.b.slice),
            scales_start: first_word(weights.scales),
            zero_points_start: weights.zero_points.map_or(0, first_word),
            ..plain
        })
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(include_str!("parameters.wgsl"));
}
