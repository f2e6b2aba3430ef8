//! The first k of each segment by a whole sort, where nothing quicker suits.

use super::Problem;
use crate::error::Result;
use crate::ops::context::{output, uniform, view};
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::workgroup_size;
use crate::ops::sort::{self, Argsort};
use crate::ops::{Builtin, Context};
use bytemuck::{Pod, Zeroable};

const WGSL: &str = include_str!("take.wgsl");

pub fn first_k(context: &Context, problem: &Problem) -> Result<()> {
    let Problem { x, k, segment, values, indices, .. } = *problem;
    let options = sort::Options { descending: problem.is_descending, segment: Some(segment), ..Default::default() };
    let places = Argsort { keys: x, options }.run(context)?[0];
    let variant = Variant { threads: workgroup_size(context.device()) };
    let kernel =
        context.kernel("topK take", &variant, || Definitions::new().with("threads", variant.threads).expand(WGSL))?;
    let parameters = Parameters {
        x_start: context.start_of(&x),
        segment: segment as u32,
        k: k as u32,
        results: values.length as u32,
    };
    let arguments = [uniform(&parameters), view(x), view(places), output(values, true), output(indices, true)];
    context.launch(&kernel, &arguments, [values.length.div_ceil(variant.threads), 1, 1])
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    threads: u64,
}

/// As in `take.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    x_start: u32,
    segment: u32,
    k: u32,
    results: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(WGSL);
}
