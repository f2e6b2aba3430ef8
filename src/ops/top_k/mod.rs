//! The first k of each segment. A few are found by selection, which reads the input once. More are found by a sort,
//! before which a sieve drops most of a long input.

mod sieve;

use super::context::{output, uniform, view};
use super::primitive::{Order, Threads, segment_of, word_buffer, workgroup_size};
use super::sort::{self, Argsort};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use crate::tune::bucket;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use smallvec::smallvec;

const SELECT: &str = include_str!("select.wgsl");
const TAKE: &str = include_str!("take.wgsl");
/// A tile's elements for each thread, and in all.
const MOST_ITEMS: u64 = 32;
const LARGEST_TILE: u64 = 4096;
/// `select.wgsl` needs this many threads for each result, or its survivors could outgrow workgroup memory.
const THREADS_PER_RESULT: u64 = 4;
/// Each thread compares itself with all others, so a workgroup is as small as k allows, down to this.
const FEWEST_THREADS: u64 = 64;
/// Selection spends a workgroup on each segment, while the sort packs many short ones into a tile.
const SHORTEST_SELECTED: u64 = 128;

#[derive(Deserialize)]
pub struct TopK {
    pub x: Slice,
    pub k: u64,
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub segment: Option<u64>,
    pub smallest: bool,
}

impl Builtin for TopK {
    const NAME: &'static str = "topK";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let TopK { x, k, options } = self;
        word_buffer(context, "x", &x)?;
        let segment = segment_of(&x, options.segment)?;
        if k > segment {
            fail!(InvalidArgument, "k: expected at most {segment}, the elements to choose from, got {k}");
        }
        let segments = x.length.checked_div(segment).unwrap_or(0);
        let (values, indices) = (context.empty(x.dtype, segments * k)?, context.empty(DType::U32, segments * k)?);
        let problem = Problem { x, k, segment, segments, is_descending: !options.smallest, values, indices };
        match values.length {
            0 => {}
            _ if segment >= SHORTEST_SELECTED && k * THREADS_PER_RESULT <= workgroup_size(context.device()) => {
                problem.select(context)?;
            }
            _ if segments == 1 && sieve::is_worthwhile(segment, k) => sieve::first_k(context, &problem)?,
            _ => problem.sort(context)?,
        }
        Ok(smallvec![values, indices])
    }
}

/// A call that has passed its checks.
struct Problem {
    x: Slice,
    k: u64,
    segment: u64,
    segments: u64,
    is_descending: bool,
    values: Slice,
    indices: Slice,
}

/// A kernel's key: its text, and the size of its workgroup.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    is_selection: bool,
    threads: u64,
}

impl Variant {
    fn items(&self) -> u64 {
        MOST_ITEMS.min(LARGEST_TILE / self.threads)
    }

    fn wgsl(&self) -> Result<String> {
        let definitions = Threads::Portable.definitions(self.threads).with("items", self.items());
        definitions.with("threads_per_result", THREADS_PER_RESULT).expand(if self.is_selection { SELECT } else { TAKE })
    }
}

impl Problem {
    /// Each round keeps the first k of each tile, until a segment's candidates fit in one.
    fn select(&self, context: &Context) -> Result<()> {
        let Problem { k, segments, .. } = *self;
        let variant = Variant { is_selection: true, threads: bucket(k * THREADS_PER_RESULT).max(FEWEST_THREADS) };
        let (kernel, tile) = (context.kernel("topK", &variant, || variant.wgsl())?, variant.items() * variant.threads);
        let (mut x, mut given_indices, mut segment) = (self.x, None, self.segment);
        loop {
            let (tiles, kept) = (segment.div_ceil(tile), segment / tile * k + k.min(segment % tile));
            let scratch = || context.empty(DType::U32, segments * kept);
            let (values, indices) = if tiles == 1 { (self.values, self.indices) } else { (scratch()?, scratch()?) };
            let parameters = SelectParameters {
                order: Order::new(self.x.dtype, self.is_descending),
                x_start: context.start_of(&x),
                segment: segment as u32,
                k: k as u32,
                kept: kept as u32,
                has_indices: given_indices.is_some().into(),
            };
            let inputs = [x, given_indices.unwrap_or(x)].map(view);
            let arguments = [uniform(&parameters), inputs[0], inputs[1], output(values, true), output(indices, true)];
            context.launch(&kernel, &arguments, [tiles, segments, 1])?;
            if tiles == 1 {
                return Ok(());
            }
            (x, given_indices, segment) = (values, Some(indices), kept);
        }
    }

    fn sort(&self, context: &Context) -> Result<()> {
        let Problem { x, k, segment, values, indices, .. } = *self;
        let options = sort::Options { descending: self.is_descending, segment: Some(segment), ..Default::default() };
        let places = Argsort { keys: x, options }.run(context)?[0];
        let variant = Variant { is_selection: false, threads: workgroup_size(context.device()) };
        let kernel = context.kernel("topK take", &variant, || variant.wgsl())?;
        let parameters = TakeParameters {
            x_start: context.start_of(&x),
            segment: segment as u32,
            k: k as u32,
            results: values.length as u32,
        };
        let arguments = [uniform(&parameters), view(x), view(places), output(values, true), output(indices, true)];
        context.launch(&kernel, &arguments, [values.length.div_ceil(variant.threads), 1, 1])
    }
}

/// As in `select.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct SelectParameters {
    order: Order,
    x_start: u32,
    segment: u32,
    k: u32,
    kept: u32,
    has_indices: u32,
}

/// As in `take.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct TakeParameters {
    x_start: u32,
    segment: u32,
    k: u32,
    results: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<SelectParameters>(SELECT);
    super::layout_test::assert_declared::<TakeParameters>(TAKE);
}
