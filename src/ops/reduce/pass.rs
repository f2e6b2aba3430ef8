//! One launch of a reduction: a result for each part of each segment.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{uniform, view};
use crate::ops::primitive::{Order, Threads, workgroup_size};
use crate::tune::bucket;
use bytemuck::{Pod, Zeroable};

/// With fewer threads than this in all, a large GPU waits on memory.
const ENOUGH_THREADS: u64 = 1 << 17;
/// This many neighbours read a whole memory transaction.
const COALESCED_LANES: u64 = 8;
/// As in the WGSL: how many loads a thread has under way at once.
const LOADS: u64 = 8;

/// How min, max and their indices choose.
#[derive(Clone, Copy, Default)]
pub struct Pick {
    pub order: Order,
    pub wants_index: bool,
    /// Bits that tie with those of zero.
    pub same_as_zero: u32,
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub segments: u64,
    /// The lengths of a segment and of a part.
    pub segment: u64,
    pub part: u64,
    /// How many elements a thread should take, where there are enough.
    pub per_thread: u64,
    pub threads: Threads,
}

impl Pass {
    pub fn parts(&self) -> u64 {
        self.segment.div_ceil(self.part)
    }

    pub fn outputs(&self) -> u64 {
        self.segments * self.parts()
    }

    /// The threads that share a part: a power of two.
    fn lanes(&self, workgroup_size: u64) -> u64 {
        let span = bucket(self.part.min(self.segment));
        let wanted = (span / self.per_thread).max(ENOUGH_THREADS / bucket(self.outputs())).max(COALESCED_LANES);
        wanted.min(span / LOADS).clamp(1, workgroup_size)
    }

    /// Sums, unless there is a `pick`.
    pub fn launch(&self, context: &Context, pick: Option<Pick>, x: Slice, out: Slice) -> Result<()> {
        let workgroup_size = workgroup_size(context.device());
        let variant = Variant { element: x.dtype, is_pick: pick.is_some(), threads: self.threads, workgroup_size };
        let kernel = context.kernel("reduce", &variant, || variant.wgsl())?;
        let (pick, lanes) = (pick.unwrap_or_default(), self.lanes(workgroup_size));
        let parameters = Parameters {
            order: pick.order,
            x_start: context.start_of(&x),
            out_start: context.start_of(&out),
            segment: self.segment as u32,
            part: self.part as u32,
            parts: self.parts() as u32,
            outputs: self.outputs() as u32,
            lane_bits: lanes.trailing_zeros(),
            wants_index: pick.wants_index.into(),
            given_indices: (x.length - self.segments * self.segment) as u32,
            same_as_zero: pick.same_as_zero,
        };
        let workgroups = self.outputs().div_ceil(workgroup_size / lanes);
        context.launch(&kernel, &[uniform(&parameters), view(x), view(out)], [workgroups, 1, 1])
    }
}

/// All that the kernel's text depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    element: DType,
    is_pick: bool,
    threads: Threads,
    workgroup_size: u64,
}

impl Variant {
    fn wgsl(&self) -> Result<String> {
        let definitions = self.threads.definitions(self.workgroup_size).with("element", self.element.name());
        definitions.with("is_pick", self.is_pick).expand(include_str!("reduce.wgsl"))
    }
}

/// As in `reduce.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    x_start: u32,
    out_start: u32,
    segment: u32,
    part: u32,
    parts: u32,
    outputs: u32,
    lane_bits: u32,
    wants_index: u32,
    given_indices: u32,
    same_as_zero: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    let variant = Variant { element: DType::U32, is_pick: true, threads: Threads::Portable, workgroup_size: 256 };
    crate::ops::layout_test::assert_matches::<Parameters>(&variant.wgsl().unwrap());
}
