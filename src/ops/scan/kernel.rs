//! The launches of a scan: one that finds the totals of blocks, where those are needed, and one of `scan.wgsl`.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{optional_view, output, uniform, view};
use crate::ops::primitive::{Count, Order, Threads, Tiling, workgroup_size};
use crate::ops::reduce::{Input, Pass, Pick};
use bytemuck::{Pod, Zeroable};

const WGSL: &str = include_str!("scan.wgsl");
/// One workgroup gets through this many elements in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

/// The buffers are f32 for a sum of floats, and otherwise u32.
#[derive(Clone, Copy)]
pub struct ScanBlocks {
    /// None to scan `out` in place.
    pub x: Option<Slice>,
    pub out: Slice,
    pub segment: u64,
    pub count: Count,
    /// None for a sum.
    pub pick: Option<Pick>,
    pub is_exclusive: bool,
}

impl ScanBlocks {
    pub fn launch(&self, context: &Context, tiling: &Tiling) -> Result<()> {
        let ScanBlocks { x, out, segment, count, pick, is_exclusive } = *self;
        let (workgroup_size, threads) = (workgroup_size(context.device()), tiling.threads);
        let (tile, segments) = (tiling.tile(workgroup_size), out.length / segment);
        let has_resets = segments > 1 && segment <= tile / 2;
        let block = match segment {
            _ if has_resets => tile / segment * segment,
            ..=LONGEST_UNCUT => segment,
            _ => out.length.div_ceil(tiling.blocks * tile) * tile,
        };
        let pass = Pass { segments, inner: 1, count, segment, part: block, per_thread: 1, threads };
        let blocks = if has_resets { out.length.div_ceil(block) } else { pass.outputs() };
        let totals = match pick {
            // A pick stores an index for each total too.
            Some(_) => context.empty(out.dtype, 2 * blocks)?,
            None => context.empty(out.dtype, blocks)?,
        };
        if pass.parts() > 1 {
            pass.launch(context, pick, Input::Buffer(x.unwrap_or(out)), totals)?;
        }

        let variant = Variant {
            element: out.dtype,
            items: tiling.items,
            threads,
            workgroup_size,
            is_in_place: x.is_none(),
            is_sum: pick.is_none(),
            has_resets,
            has_count: count.is_given(),
        };
        let kernel = context.kernel("scan", &variant, || variant.wgsl())?;
        let Pick { order, identity, .. } = pick.unwrap_or_default();
        let parameters = Parameters {
            order,
            identity,
            x_start: x.map_or(0, |x| context.start_of(&x)),
            out_start: context.start_of(&out),
            count_start: count.start(context),
            length: out.length as u32,
            segment: segment as u32,
            block: block as u32,
            blocks: blocks as u32,
            segment_blocks: pass.parts() as u32,
            is_exclusive: is_exclusive.into(),
        };
        let out = output(out, x.is_some() && !count.is_given());
        let arguments = [uniform(&parameters), view(totals), out, optional_view(x), count.argument()];
        context.launch(&kernel, &arguments, [blocks, 1, 1])
    }
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    element: DType,
    items: u64,
    threads: Threads,
    workgroup_size: u64,
    is_in_place: bool,
    is_sum: bool,
    has_resets: bool,
    has_count: bool,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        (self.threads.definitions(self.workgroup_size))
            .with("element", self.element.name())
            .with("items", self.items)
            .with("is_in_place", self.is_in_place)
            .with("is_sum", self.is_sum)
            .with("is_plain_sum", self.is_sum && !self.has_resets)
            .with("has_resets", self.has_resets)
            .with("has_count", self.has_count)
            .with_file("operator.wgsl", include_str!("operator.wgsl"))
            .expand(WGSL)
    }
}

/// As in `scan.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    identity: u32,
    x_start: u32,
    out_start: u32,
    count_start: u32,
    length: u32,
    segment: u32,
    block: u32,
    blocks: u32,
    segment_blocks: u32,
    is_exclusive: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(WGSL);
}
