//! One launch of a reduction: a result for each part of each segment.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::Context;
use crate::ops::context::{Argument, output, uniform, view};
use crate::ops::preprocessor::Definitions;
use crate::ops::primitive::{Count, Order, Threads, workgroup_size};
use crate::ops::snippet::{Snippet, Template};
use bytemuck::{Pod, Zeroable};

const TEMPLATE: Template =
    Template { label: "reduce", wgsl: include_str!("reduce.wgsl"), buffer_names: &["count", "x", "out"] };
/// With fewer threads than this in all, a large GPU waits on memory.
const ENOUGH_THREADS: u64 = 1 << 17;
/// This many neighbours read a whole memory transaction.
const COALESCED_LANES: u64 = 8;
/// This many neighbours read a whole line of the cache.
const INTERLEAVED_TEAMS: u64 = 32;
/// As in the WGSL: how many loads a thread has under way at once.
const LOADS: u64 = 8;

/// A reduction that picks one element: min, max, argmin or argmax. The element of the least rank wins.
#[derive(Clone, Copy, Default)]
pub struct Pick {
    pub order: Order,
    pub wants_index: bool,
    /// Bits that tie with those of zero.
    pub same_as_zero: u32,
    /// The bits of the value that loses to every other.
    pub identity: u32,
}

impl Pick {
    /// `dtype` is one of 32 bits.
    pub fn new(dtype: DType, is_max: bool, wants_index: bool) -> Pick {
        let (least, greatest) = match dtype {
            DType::F32 => (f32::NEG_INFINITY.to_bits(), f32::INFINITY.to_bits()),
            DType::I32 => (i32::MIN.cast_unsigned(), i32::MAX.cast_unsigned()),
            _ => (0, u32::MAX),
        };
        Pick {
            order: Order::new(dtype, is_max).with_nan_first(),
            wants_index,
            // The two zeros are equal, so the first has the index. As a value, min prefers -0 and max +0.
            same_as_zero: if wants_index && dtype == DType::F32 { (-0.0_f32).to_bits() } else { 0 },
            identity: if is_max { least } else { greatest },
        }
    }
}

#[derive(Clone, Copy)]
pub enum Input<'a, 'text> {
    /// Of the dtype of the pass's output.
    Buffer(Slice),
    Mapped(&'a Snippet<'text>),
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub segments: u64,
    /// How many segments are interleaved.
    pub inner: u64,
    /// It applies to each segment, so there must be only one.
    pub count: Count,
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

    /// The most threads that can share a part, while neighbouring threads still read neighbouring elements.
    pub fn most_lanes(inner: u64, workgroup_size: u64) -> u64 {
        workgroup_size / inner.next_power_of_two().min(INTERLEAVED_TEAMS)
    }

    /// The threads that share a part: a power of two.
    fn lanes(&self, workgroup_size: u64) -> u64 {
        let span = self.part.min(self.segment).next_power_of_two();
        let to_coalesce = COALESCED_LANES / self.inner.next_power_of_two();
        let to_fill_gpu = ENOUGH_THREADS / self.outputs().next_power_of_two();
        let wanted = (span / self.per_thread).max(to_coalesce).max(to_fill_gpu);
        wanted.min(span / LOADS).clamp(1, Pass::most_lanes(self.inner, workgroup_size))
    }

    /// Sums, unless there is a `pick`.
    pub fn launch(&self, context: &Context, pick: Option<Pick>, input: Input, out: Slice) -> Result<()> {
        let workgroup_size = workgroup_size(context.device());
        let variant = Variant {
            element: out.dtype,
            is_pick: pick.is_some(),
            is_strided: self.inner > 1,
            has_count: self.count.is_given(),
            threads: self.threads,
            workgroup_size,
        };
        let (pick, lanes) = (pick.unwrap_or_default(), self.lanes(workgroup_size));
        let mut parameters = Parameters {
            order: pick.order,
            x_start: 0,
            out_start: context.start_of(&out),
            count_start: self.count.start(context),
            inner: self.inner as u32,
            segment: self.segment as u32,
            part: self.part as u32,
            parts: self.parts() as u32,
            outputs: self.outputs() as u32,
            lane_bits: lanes.trailing_zeros(),
            wants_index: pick.wants_index.into(),
            given_indices: 0,
            same_as_zero: pick.same_as_zero,
            identity: pick.identity,
        };
        let (count, out) = (self.count.argument(), output(out, true));
        let workgroups = self.outputs().div_ceil(workgroup_size / lanes);
        match input {
            Input::Buffer(x) => {
                let kernel =
                    context.kernel(TEMPLATE.label, &variant, || variant.definitions(false).expand(TEMPLATE.wgsl))?;
                parameters.x_start = context.start_of(&x);
                parameters.given_indices = (x.length - self.segments * self.segment) as u32;
                context.launch(&kernel, &[uniform(&parameters), count, view(x), out], [workgroups, 1, 1])
            }
            Input::Mapped(map) => {
                let kernel = map.kernel(context, &TEMPLATE, &variant, || variant.definitions(true))?;
                map.launch(
                    context,
                    &kernel,
                    bytemuck::cast_slice(&[parameters]),
                    &[count, Argument::Unused, out],
                    [workgroups, 1, 1],
                )
            }
        }
    }
}

/// All that the kernel's text depends on, but for a map.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant {
    element: DType,
    is_pick: bool,
    is_strided: bool,
    has_count: bool,
    threads: Threads,
    workgroup_size: u64,
}

impl Variant {
    fn definitions(&self, has_map: bool) -> Definitions {
        (self.threads.definitions(self.workgroup_size))
            .with("element", self.element.name())
            .with("is_pick", self.is_pick)
            .with("is_strided", self.is_strided)
            .with("has_count", self.has_count)
            .with("has_map", has_map)
    }
}

/// As in `reduce.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    order: Order,
    x_start: u32,
    out_start: u32,
    count_start: u32,
    inner: u32,
    segment: u32,
    part: u32,
    parts: u32,
    outputs: u32,
    lane_bits: u32,
    wants_index: u32,
    given_indices: u32,
    same_as_zero: u32,
    identity: u32,
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    crate::ops::layout_test::assert_declared::<Parameters>(TEMPLATE.wgsl);
}
