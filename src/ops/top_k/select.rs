//! The launches of `select.wgsl`, which read the input once.

use super::Problem;
use crate::data::DType;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{output, uniform, view};
use crate::ops::primitive::{Order, Threads, workgroup_size};
use bytemuck::{Pod, Zeroable};

const WGSL: &str = include_str!("select.wgsl");
/// A tile's elements for each thread, and in all.
const MOST_ITEMS: u64 = 32;
const LARGEST_TILE: u64 = 4096;
/// The kernel needs this many threads for each result, or its survivors could outgrow workgroup memory.
const THREADS_PER_RESULT: u64 = 4;
/// Each thread compares itself with all others, so a workgroup is as small as k allows, down to this.
const FEWEST_THREADS: u64 = 64;
/// Selection spends a workgroup on each segment, while the sort packs many short ones into a tile.
const SHORTEST: u64 = 128;

pub fn suits(device: &Properties, segment: u64, k: u64) -> bool {
    segment >= SHORTEST && k * THREADS_PER_RESULT <= workgroup_size(device)
}

/// Each round keeps the first k of each tile, until a segment's candidates fit in one.
pub fn first_k(context: &Context, problem: &Problem) -> Result<()> {
    let Problem { k, segments, .. } = *problem;
    let variant = Variant { threads: (k * THREADS_PER_RESULT).next_power_of_two().max(FEWEST_THREADS) };
    let (kernel, tile) = (context.kernel("topK", &variant, || variant.wgsl())?, variant.items() * variant.threads);
    let (mut x, mut given_indices, mut segment) = (problem.x, None, problem.segment);
    loop {
        let (tiles, kept) = (segment.div_ceil(tile), segment / tile * k + k.min(segment % tile));
        let scratch = || context.empty(DType::U32, segments * kept);
        let (values, indices) = if tiles == 1 { (problem.values, problem.indices) } else { (scratch()?, scratch()?) };
        let parameters = Parameters {
            order: Order::new(problem.x.dtype, problem.is_descending),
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

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    threads: u64,
}

impl Variant {
    fn items(&self) -> u64 {
        MOST_ITEMS.min(LARGEST_TILE / self.threads)
    }

    fn wgsl(&self) -> Result<String> {
        let definitions = Threads::Portable.definitions(self.threads).with("items", self.items());
        definitions.with("threads_per_result", THREADS_PER_RESULT).expand(WGSL)
    }
}

/// As in `select.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    x_start: u32,
    segment: u32,
    k: u32,
    kept: u32,
    has_indices: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(WGSL);
}
