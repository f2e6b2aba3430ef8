//! Counts, or sums of weights, for each bin. All are added with integer atomics, so their order makes no difference.

mod edges;

use super::context::{Argument, Grid, optional_view, output, uniform, view};
use super::preprocessor::Definitions;
use super::primitive::{Count, Order, Threads, any_buffer, check_size, word_buffer, workgroup_size};
use super::snippet::{Snippet, Template};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::fail;
use bytemuck::{Pod, Zeroable};
use edges::{Edges, Search};
use serde::Deserialize;
use smallvec::smallvec;

const TEMPLATE: Template = Template {
    label: Histogram::NAME,
    wgsl: include_str!("histogram.wgsl"),
    buffer_names: &["count", "bins", "weights", "edges"],
};
/// The words of an exact sum of floats, as in `exact_sum.wgsl`.
const EXACT_WORDS: u64 = 11;
/// The words of workgroup memory that every device has.
const MOST_CELLS: u64 = 4096;
/// With this few, workgroup memory does not limit how many workgroups run at once.
const FEW_CELLS: u64 = 1024;
/// With a copy of the bins for each of this many neighbouring threads, those never wait for each other.
const MOST_COPIES: u64 = 32;
/// Each workgroup ends by adding its bins to the result, so it should have many elements to show for that.
const LEAST_PER_WORKGROUP: u64 = 8192;
const MOST_WORKGROUPS: u64 = 1024;

#[derive(Deserialize)]
pub struct Histogram {
    pub x: Slice,
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub bins: u64,
    pub range: Option<Vec<f64>>,
    pub weights: Option<Slice>,
    #[serde(default)]
    pub count: Count,
}

impl Builtin for Histogram {
    const NAME: &'static str = "histogram";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Histogram { x, options: Options { bins, range, weights, count, .. } } = self;
        any_buffer(context, "x", &x)?;
        let count = count.checked(context)?;
        if let Some(weights) = &weights {
            word_buffer(context, "weights", weights)?;
            if weights.length != x.length {
                fail!(InvalidArgument, "weights: expected one for each of {} elements, got {weights}", x.length);
            }
        }
        let dtype = weights.map_or(DType::U32, |weights| weights.dtype);
        let is_exact = dtype == DType::F32;
        if bins == 0 {
            fail!(InvalidArgument, "bins: expected at least 1, got 0");
        }
        let words = bins * if is_exact { EXACT_WORDS } else { 1 };
        check_size(context, DType::U32, words).map_err(|error| error.within("bins"))?;
        let edges = range.map(|range| Edges::new(x.dtype, bins, &range)).transpose()?;

        let totals = context.zeros(if is_exact { DType::U32 } else { dtype }, words)?;
        let wanted_cells = if words <= FEW_CELLS { FEW_CELLS } else { MOST_CELLS };
        let cells = wanted_cells.min(context.device().limits[Limit::WorkgroupMemory] / 4);
        let variant = Variant {
            threads: workgroup_size(context.device()),
            cells: if words <= cells { cells } else { 0 },
            is_float: x.dtype.is_float(),
            has_range: edges.is_some(),
            has_weights: weights.is_some(),
            is_exact,
            has_count: count.is_given(),
        };
        let elements = Snippet::widening(context, x)?;
        let kernel = elements.kernel(context, &TEMPLATE, &variant, || variant.definitions())?;
        let workgroups = x.length.div_ceil(LEAST_PER_WORKGROUP).min(MOST_WORKGROUPS);
        let parameters = Parameters {
            order: Order::new(x.dtype.widened(), false),
            search: edges.as_ref().map(|edges| edges.search).unwrap_or_default(),
            weights_start: weights.map_or(0, |weights| context.start_of(&weights)),
            count_start: count.start(context),
            length: x.length as u32,
            bins: bins as u32,
            copies: 1 << (cells / words).clamp(1, MOST_COPIES).ilog2(),
            workgroups: workgroups as u32,
        };
        let ranks =
            edges.as_ref().map_or(Argument::Unused, |edges| Argument::Bytes(bytemuck::cast_slice(&edges.ranks)));
        let buffers = [count.argument(), view(totals), optional_view(weights), ranks];
        elements.launch(context, &kernel, bytemuck::cast_slice(&[parameters]), &buffers, [workgroups, 1, 1])?;
        Ok(smallvec![if is_exact { round(context, totals, bins)? } else { totals }])
    }
}

/// Turns exact sums into f32.
fn round(context: &Context, totals: Slice, bins: u64) -> Result<Slice> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Rounding;
    let kernel =
        context.kernel("histogram round", &Rounding, || Definitions::new().expand(include_str!("round.wgsl")))?;
    let sums = context.empty(DType::F32, bins)?;
    let count = bins as u32;
    let arguments = [uniform(&count), view(totals), output(sums, true)];
    context.launch_on(&kernel, &arguments, Grid::Threads([bins, 1, 1]))?;
    Ok(sums)
}

/// All that the kernel's text depends on, but for the dtype of `x`.
#[derive(Hash)]
struct Variant {
    threads: u64,
    /// 0 where the bins do not fit in workgroup memory.
    cells: u64,
    is_float: bool,
    has_range: bool,
    has_weights: bool,
    is_exact: bool,
    has_count: bool,
}

impl Variant {
    fn definitions(&self) -> Definitions {
        let spaces = ["totals", "cells"].into_iter().take(if self.cells > 0 { 2 } else { 1 });
        (Threads::Portable.definitions(self.threads))
            .with("cells", self.cells)
            .with("has_cells", self.cells > 0)
            .with("spaces", spaces.map(|name| (name.into(), Definitions::new())).collect::<Vec<_>>())
            .with("is_float", self.is_float)
            .with("has_range", self.has_range)
            .with("has_weights", self.has_weights)
            .with("is_exact", self.is_exact)
            .with("has_count", self.has_count)
            .with_file("exact_sum.wgsl", include_str!("exact_sum.wgsl"))
    }
}

/// As in `histogram.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    search: Search,
    weights_start: u32,
    count_start: u32,
    length: u32,
    bins: u32,
    copies: u32,
    workgroups: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(TEMPLATE.wgsl);
}
