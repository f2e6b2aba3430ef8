//! GEMM's launches, and what all its kernels' texts have in common.

use super::configs::{Family, Plan};
use super::problem::{Matrix, Problem};
use super::vector;
use crate::command::UnwrittenLoads;
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{Argument, Generated, output, uniform, view};
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::workgroup_size;
use bytemuck::{Pod, Zeroable};

/// The outputs of one workgroup of `sum_splits.wgsl`.
const SUMMED_OUTPUTS: u64 = 32;

/// At a matrix's edge, these kernels load whole quads and whole words, of which they use only a part.
fn generated(label: &str, text: String) -> Generated<'_> {
    Generated { label, text, unwritten_loads: UnwrittenLoads::MatterIfUsed, ..Default::default() }
}

pub fn multiply(context: &Context, problem: &Problem, family: Family, plan: &Plan) -> Result<()> {
    let Problem { a, b, c, .. } = problem;
    let variant = Variant::of(problem, family, context.device());
    let kernel = context.generated_kernel(&variant, || Ok(generated("gemm", variant.wgsl()?)))?;
    let parameters = Parameters::of(problem, plan);
    let arguments = [
        uniform(&parameters),
        output(c.slice, problem.overwrites_result()),
        operand(a.slice, 1),
        operand(a.quads.unwrap_or(a.slice), 4),
        operand(b.slice, 1),
        operand(b.quads.unwrap_or(b.slice), 4),
    ];
    context.launch(&kernel, &arguments, [plan.tiles[0], plan.tiles[1], problem.batch * plan.splits])
}

pub fn sum_splits(context: &Context, problem: &Problem, plan: &Plan, parts: Slice) -> Result<()> {
    let variant = SumVariant {
        c_is_half: problem.c.slice.dtype == DType::F16,
        lanes: workgroup_size(context.device()) / SUMMED_OUTPUTS,
    };
    let kernel = context.generated_kernel(&variant, || Ok(generated("gemm sum", variant.wgsl()?)))?;
    let parameters = Parameters::of(problem, plan);
    let arguments = [uniform(&parameters), output(problem.c.slice, problem.overwrites_result()), view(parts)];
    context.launch(&kernel, &arguments, [(problem.m * problem.n).div_ceil(SUMMED_OUTPUTS), 1, problem.batch])
}

/// A binding must hold one element of its array. Where the slice is shorter it is not needed, and zeros take its place.
fn operand(slice: Slice, least_length: u64) -> Argument<'static> {
    if slice.length < least_length { Argument::Bytes(&[0; 16]) } else { view(slice) }
}

/// All that the text of a product's kernel depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    family: Family,
    pub a: Operand,
    pub b: Operand,
    c_is_half: bool,
    /// Only the vector family has a text for each case.
    pub matrix_is_a: bool,
    /// The threads in a workgroup of the vector family. In the others, they follow from the tile.
    pub vector_threads: u32,
    /// Whether both operands are aligned. Only the matrix family has a text for each case.
    pub has_quads: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    is_half: bool,
    is_transposed: bool,
    /// Whether k runs along the lines that the buffer stores.
    pub is_along_k: bool,
}

impl Variant {
    fn of(problem @ Problem { a, b, c, .. }: &Problem, family: Family, device: &Properties) -> Variant {
        let is_half = |matrix: &Matrix| matrix.slice.dtype == DType::F16;
        Variant {
            family,
            a: Operand { is_half: is_half(a), is_transposed: a.is_transposed, is_along_k: !a.is_transposed },
            b: Operand { is_half: is_half(b), is_transposed: b.is_transposed, is_along_k: b.is_transposed },
            c_is_half: is_half(c),
            matrix_is_a: matches!(family, Family::Vector { .. }) && vector::matrix_is_a(problem),
            vector_threads: if let Family::Vector { lanes } = family { vector::threads(lanes, device) } else { 0 },
            has_quads: matches!(family, Family::Matrix(_)) && a.quads.is_some() && b.quads.is_some(),
        }
    }

    fn wgsl(&self) -> Result<String> {
        match self.family {
            Family::Tiled(tile) => tile.wgsl(self),
            Family::Matrix(tile) => tile.wgsl(self),
            Family::Vector { lanes } => vector::wgsl(self, lanes),
        }
    }

    /// What `result.wgsl` and `operands.wgsl` need. `fields` are the family's own, for a and for b.
    pub fn definitions(&self, [a_fields, b_fields]: [Definitions; 2]) -> Definitions {
        let item = |name: &str, binding: u32, operand: Operand, fields: Definitions| {
            let fields = fields.with("binding", binding).with("is_half", operand.is_half);
            (name.into(), fields.with("is_transposed", operand.is_transposed).with("is_along_k", operand.is_along_k))
        };
        result_definitions(self.c_is_half)
            .with("keeps_half_bits", matches!(self.family, Family::Matrix(_)))
            .with("operands", vec![item("a", 2, self.a, a_fields), item("b", 4, self.b, b_fields)])
            .with_file("operands.wgsl", include_str!("operands.wgsl"))
    }

    /// The same, and what `tiles.wgsl` needs.
    pub fn tile_definitions(&self, size: [u32; 3], threads: u32, [a, b]: [Definitions; 2]) -> Definitions {
        let [rows, columns, depth] = size;
        let quads_per_thread = |width: u32| width * depth / 4 / threads;
        self.definitions([a.with("loads", quads_per_thread(rows)), b.with("loads", quads_per_thread(columns))])
            .with("rows", rows)
            .with("columns", columns)
            .with("depth", depth)
            .with("threads", threads)
            .with_file("tiles.wgsl", include_str!("tiles.wgsl"))
    }
}

fn result_definitions(c_is_half: bool) -> Definitions {
    Definitions::new().with("c_is_half", c_is_half).with_file("result.wgsl", include_str!("result.wgsl"))
}

/// All that the text of `sum_splits.wgsl` depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SumVariant {
    c_is_half: bool,
    lanes: u64,
}

impl SumVariant {
    fn wgsl(&self) -> Result<String> {
        let definitions = result_definitions(self.c_is_half).with("outputs", SUMMED_OUTPUTS).with("lanes", self.lanes);
        definitions.expand(include_str!("sum_splits.wgsl"))
    }
}

/// As in `result.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    a: Placement,
    b: Placement,
    c: Placement,
    m: u32,
    n: u32,
    k: u32,
    splits: u32,
    split_depth: u32,
    alpha: f32,
    beta: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    start: u32,
    leading: u32,
    stride: u32,
    has_quads: u32,
}

impl Parameters {
    fn of(problem: &Problem, plan: &Plan) -> Parameters {
        let placement = |matrix: &Matrix| Placement {
            start: matrix.start,
            leading: matrix.leading as u32,
            stride: matrix.stride as u32,
            has_quads: matrix.quads.is_some().into(),
        };
        Parameters {
            a: placement(&problem.a),
            b: placement(&problem.b),
            c: placement(&problem.c),
            m: problem.m as u32,
            n: problem.n as u32,
            k: problem.k as u32,
            splits: plan.splits as u32,
            split_depth: plan.split_depth as u32,
            alpha: problem.alpha as f32,
            beta: problem.beta as f32,
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_matches::<Parameters>(&SumVariant { c_is_half: false, lanes: 8 }.wgsl().unwrap());
}
