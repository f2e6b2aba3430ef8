//! The family on subgroup matrices: fills in `matrix.wgsl`. They are experimental, so only tuning, which verifies its
//! result, ever chooses it.

use super::problem::Problem;
use super::variant::Variant;
use crate::data::DType;
use crate::device::Properties;
use crate::ops::preprocessor::Definitions;

/// The side of a block, which is one subgroup matrix.
const SIDE: u32 = 16;
const SUBGROUP_SIZE: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

impl MatrixTile {
    pub fn definitions(&self, variant: &Variant) -> Definitions {
        let MatrixTile { size, subgroups: [down, across] } = *self;
        let blocks = [size[0] / down / SIDE, size[1] / across / SIDE];
        let fields = |place: usize| Definitions::new().with("blocks", blocks[place]);
        (variant.tile_definitions(size, 1, down * across * SUBGROUP_SIZE, fields))
            .with("row_blocks", blocks[0])
            .with("column_blocks", blocks[1])
            .with("depth_blocks", size[2] / SIDE)
            .with("alignment", if variant.is_aligned { "aligned" } else { "unaligned" })
    }
}
