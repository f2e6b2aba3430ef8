//! GEMM's two launches: the product, and where k is split, the sum of its parts.

use super::configs::{Family, Plan};
use super::parameters::Parameters;
use super::problem::Problem;
use super::teams;
use super::variant::{OutputFormat, Variant};
use crate::command::UnwrittenLoads;
use crate::data::Slice;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{Argument, Generated, output, uniform, view};
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::workgroup_size;
use crate::ops::snippet::{Snippet, Template};
use smallvec::{SmallVec, smallvec};
use std::hash::Hash;

const BUFFER_NAMES: &[&str] = &["c", "a", "a_runs", "b", "b_runs", "scales", "zero_points"];
const SUM_SPLITS: Template =
    Template { label: "gemm sum", wgsl: include_str!("sum_splits.wgsl"), buffer_names: &["c", "parts"] };
/// With fewer threads than this in all, several share the parts of each output.
const ENOUGH_SUM_THREADS: u64 = 1 << 15;
/// Eight threads side by side load 128 neighbouring bytes, which a GPU fetches together.
const LEAST_SIDE_BY_SIDE: u64 = 8;

pub fn multiply(
    context: &Context,
    problem: &Problem,
    epilogue: Option<&Snippet>,
    family: Family,
    plan: &Plan,
) -> Result<()> {
    let problem = &if matches!(family, Family::Vector(_)) { teams::with_vector_as_row(problem) } else { *problem };
    let Problem { a, b, c, weights, .. } = problem;
    let [a_run, b_run] = family.runs(problem);
    let (a_runs, b_runs) = (a.in_runs(context, a_run), b.in_runs(context, b_run));
    let (a_is_aligned, b_is_aligned) = (a_runs.is_some(), b_runs.is_some() || weights.is_some());
    let variant = Variant::of(problem, family, plan, a_is_aligned && b_is_aligned, context.device());
    let mut parameters = Parameters::of(context, problem, plan);
    (parameters.a_is_aligned, parameters.b_is_aligned) = (a_is_aligned.into(), b_is_aligned.into());
    Launch {
        template: &Template { label: "gemm", wgsl: family.wgsl(), buffer_names: BUFFER_NAMES },
        epilogue,
        parameters,
        buffers: &[
            output(c.slice, problem.overwrites_result()),
            input(a.slice, 1),
            input(a_runs.unwrap_or(a.slice), a_run),
            input(b.slice, 1),
            input(b_runs.unwrap_or(b.slice), b_run),
            weights.map_or(Argument::Unused, |weights| input(weights.scales, 1)),
            weights.and_then(|weights| weights.zero_points).map_or(Argument::Unused, |slice| input(slice, 1)),
        ],
        workgroups: [plan.tiles[0], plan.tiles[1], problem.products() * plan.splits],
    }
    .run(context, &variant, || variant.definitions())
}

pub fn sum_splits(
    context: &Context,
    problem: &Problem,
    epilogue: Option<&Snippet>,
    plan: &Plan,
    parts: Slice,
) -> Result<()> {
    let (output_format, threads) = (OutputFormat::of(problem), workgroup_size(context.device()));
    let quads = problem.m * problem.n.div_ceil(4);
    let wanted = (ENOUGH_SUM_THREADS / (quads * problem.products())).min(plan.splits / 4);
    let lanes = 1 << wanted.clamp(1, threads / LEAST_SIDE_BY_SIDE).ilog2();
    let mut parameters = Parameters::of(context, problem, plan);
    parameters.sum_lanes = lanes as u32;
    Launch {
        template: &SUM_SPLITS,
        epilogue,
        parameters,
        buffers: &[output(problem.c.slice, problem.overwrites_result()), view(parts)],
        workgroups: [quads.div_ceil(threads / lanes), 1, problem.products()],
    }
    .run(context, &(output_format, threads), || output_format.definitions().with("threads", threads))
}

/// A binding must hold one element of its array. Where the slice is shorter it is not needed, and zeros take its place.
fn input(slice: Slice, least_length: u64) -> Argument<'static> {
    if slice.length < least_length { Argument::Bytes(&[0; 16]) } else { view(slice) }
}

struct Launch<'a, 'text> {
    template: &'a Template,
    epilogue: Option<&'a Snippet<'text>>,
    parameters: Parameters,
    buffers: &'a [Argument<'a>],
    workgroups: [u64; 3],
}

impl Launch<'_, '_> {
    /// `variant` must hold all that `definitions` depends on, since that runs only the first time.
    fn run<V>(&self, context: &Context, variant: &V, definitions: impl FnOnce() -> Definitions) -> Result<()>
    where
        V: Hash + Eq + Clone + 'static,
    {
        let Launch { template, epilogue, ref parameters, buffers, workgroups } = *self;
        let definitions = || definitions().with("has_epilogue", epilogue.is_some());
        if let Some(epilogue) = epilogue {
            let kernel =
                epilogue.kernel(context, template, variant, definitions).map_err(|it| it.within("epilogue"))?;
            return epilogue.launch(context, &kernel, bytemuck::cast_slice(&[*parameters]), buffers, workgroups);
        }
        let kernel = context.generated_kernel(variant, || {
            let text = definitions().expand(template.wgsl)?;
            // At a matrix's edge, these kernels load whole runs and whole words, of which they use only a part.
            let unwritten_loads = UnwrittenLoads::MatterIfUsed;
            Ok(Generated { label: template.label, text, unwritten_loads, ..Default::default() })
        })?;
        let mut arguments: SmallVec<[Argument; 8]> = smallvec![uniform(parameters)];
        arguments.extend_from_slice(buffers);
        context.launch(&kernel, &arguments, workgroups)
    }
}
