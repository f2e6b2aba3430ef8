//! One launch of a reduction: a result for each part of each segment.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::primitive::{ORDER_WGSL, Order, THREADS, launch};
use crate::ops::template::expand;
use crate::runtime::Runtime;
use crate::tune::bucket;
use crate::wgsl::include_wgsl;

/// With fewer threads than this in all, a large GPU waits on memory.
const ENOUGH_THREADS: u64 = 1 << 17;
/// This many neighbours read a whole memory transaction.
const COALESCED_LANES: u64 = 8;
/// As in the WGSL: how many loads a thread has under way at once.
const LOADS: u64 = 8;

/// How min, max and their indices choose.
#[derive(Clone, Copy)]
pub struct Pick {
    pub order: Order,
    pub wants_index: bool,
    /// Bits that tie with those of zero.
    pub same_as_zero: u32,
}

#[derive(Clone, Copy)]
pub struct Pass {
    pub segments: u64,
    pub segment: u64,
    pub part: u64,
    /// How many elements a thread should take, where there are enough.
    pub per_thread: u64,
}

impl Pass {
    pub fn parts(&self) -> u64 {
        self.segment.div_ceil(self.part)
    }

    pub fn outputs(&self) -> u64 {
        self.segments * self.parts()
    }

    fn lanes(&self) -> u64 {
        let span = bucket(self.part.min(self.segment));
        let wanted = (span / self.per_thread).max(ENOUGH_THREADS / bucket(self.outputs())).max(COALESCED_LANES);
        wanted.min(span / LOADS).clamp(1, THREADS)
    }

    /// Sums, unless there is a `pick`.
    pub fn launch(&self, runtime: &Runtime, pick: Option<Pick>, x: Slice, out: Slice) -> Result<()> {
        let (element, lanes) = (x.dtype.name(), self.lanes());
        let (key, operation) = match (pick, x.dtype) {
            (Some(_), _) => ("reduce pick", [include_wgsl!("pick.wgsl"), ORDER_WGSL]),
            (None, DType::F32) => ("reduce f32", [include_wgsl!("sum.wgsl"), ""]),
            (None, _) => ("reduce u32", [include_wgsl!("sum.wgsl"), ""]),
        };
        let generate = || expand(&(operation.concat() + include_wgsl!("reduce.wgsl")), &[("element", &element)]);
        let kernel = runtime.generated_kernel("reduce", key, &generate)?;
        let elements = self.segments * self.segment;
        let parameters = [
            ("segment", self.segment),
            ("part", self.part),
            ("parts", self.parts()),
            ("outputs", self.outputs()),
            ("lane_bits", lanes.trailing_zeros().into()),
            ("wants_index", pick.is_some_and(|pick| pick.wants_index).into()),
            ("given_indices", x.length - elements),
            ("same_as_zero", pick.map_or(0, |pick| pick.same_as_zero.into())),
        ];
        let uniform = (&parameters[..if pick.is_some() { 8 } else { 5 }], pick.map(|pick| pick.order));
        launch(runtime, &kernel, uniform, &[("x", x), ("out", out)], self.outputs().div_ceil(THREADS / lanes))
    }
}
