//! The kernel on subgroup matrices. They are experimental, so only tuning, which verifies it, ever chooses it.

use super::problem::Problem;
use super::side::{Alignment, Parts, Side, tile_kernel};
use crate::data::DType;
use crate::device::Properties;
use crate::ops::template::{fill, unroll};
use crate::wgsl::include_wgsl;

pub const DIRECTIVES: &str = "enable f16; enable subgroups; enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);\n";

/// The side of a subgroup matrix.
const SIDE: u32 = 16;
const SUBGROUP_SIZE: u32 = 32;
/// Quads after each line of a tile, which spread its lines over the memory banks.
const PADDING: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MatrixTile {
    /// Rows, columns and depth.
    pub size: [u32; 3],
    /// Down and across.
    pub subgroups: [u32; 2],
}

pub fn applies(problem: &Problem, device: &Properties) -> bool {
    let has_shape = device.subgroup_matrices.iter().any(|shape| {
        [shape.m, shape.n, shape.k] == [SIDE.into(); 3]
            && shape.component_type == "f16"
            && shape.result_component_type == "f32"
    });
    has_shape
        && device.has("chromium-experimental-subgroup-matrix")
        && [device.subgroup_min_size, device.subgroup_max_size] == [SUBGROUP_SIZE.into(); 2]
        && [problem.a.slice.dtype, problem.b.slice.dtype] == [DType::F16; 2]
}

fn pitch(side: &Side) -> u32 {
    side.line() + PADDING
}

/// A tile lies as its operand does, and the matrix units take either order.
fn reads(side: &Side, kind: &str, place: &str, blocks: u32, k: u32) -> String {
    let (name, pitch) = (side.name, pitch(side));
    let order = if side.is_along_k == (name == "a") { "row_major" } else { "col_major" };
    unroll(blocks, &|block| {
        let at = match side.is_along_k {
            true => format!("{place} * {pitch}u + {}u", block * SIDE * pitch + k * SIDE / 4),
            false => format!("{place} / 4u + {}u", k * SIDE * pitch + block * SIDE / 4),
        };
        format!("let {name}{k}_{block} = subgroupMatrixLoad<{kind}, {order}>(&{name}_tile, {at}, {pitch}u);")
    })
}

const SETUP: &str = "let subgroup = subgroup_id % SUBGROUPS;
let x = subgroup % SUBGROUPS_X * SHARE.x;
let y = subgroup / SUBGROUPS_X * SHARE.y;\n";

impl MatrixTile {
    pub fn wgsl(&self, problem: &Problem) -> String {
        let MatrixTile { size, subgroups: [down, across] } = *self;
        let sides @ [a, b] = &Side::both(problem, size, down * across * SUBGROUP_SIZE);
        let (rows, columns) = (size[0] / down / SIDE, size[1] / across / SIDE);
        let for_each_sum =
            |code: &dyn Fn(u32, u32, u32) -> String| unroll(rows * columns, &|it| code(it, it / columns, it % columns));
        let stash = |side: &Side| {
            let index = format!("{{{{line}}}} * {}u + {{{{place}}}}", pitch(side));
            side.for_each_load(&["{{x}}_tile[", &index, "] = bitcast<vec4<f16>>({{next}});"].concat())
        };
        let multiply = unroll(size[2] / SIDE, &|k| {
            let steps = for_each_sum(&|sum, row, column| {
                format!("sum{sum} = subgroupMatrixMultiplyAccumulate(a{k}_{row}, b{k}_{column}, sum{sum});")
            });
            [reads(a, "Left", "y", rows, k), reads(b, "Right", "x", columns, k), steps].join("\n")
        });
        let sizes: [(&str, &dyn ToString); 3] =
            [("across", &across), ("a_size", &(a.lines() * pitch(a))), ("b_size", &(b.lines() * pitch(b)))];
        let parts = Parts {
            declarations: fill(include_wgsl!("matrix.wgsl"), &sizes),
            more_builtins: "@builtin(subgroup_id) subgroup_id: u32",
            setup: String::from(SETUP) + &for_each_sum(&|sum, _, _| format!("var sum{sum} = Sums();")),
            stash: stash(a) + &stash(b),
            multiply,
            store: for_each_sum(&|sum, row, column| {
                format!(
                    "subgroupMatrixStore<row_major>(&results, subgroup * 256u, sum{sum}, 16u);
                    store_results(group, thread, vec2({column}u, {row}u));"
                )
            }),
            stages: 1,
            alignment: Alignment::Known(problem.has_quads()),
        };
        tile_kernel(sides, &parts)
    }
}
