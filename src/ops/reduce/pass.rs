//! One launch of a reduction: a result for each part of each segment.

use crate::data::{DType, Slice};
use crate::error::Result;
use crate::ops::primitive::{ORDER_WGSL, Order, THREADS, Threads, parameters};
use crate::ops::template::fill;
use crate::runtime::Runtime;
use crate::text::Key;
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
    pub threads: Threads,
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
        let generate = || {
            self.threads.expand(&fill(&(operation.concat() + include_wgsl!("reduce.wgsl")), &[("element", &element)]))
        };
        let kernel = runtime.kernel_of_text("reduce", &Key::new(key).text(self.threads.describe()).0, &generate)?;
        let (wants_index, same_as_zero) = pick.map_or((0, 0), |it| (it.wants_index.into(), it.same_as_zero.into()));
        let (Pass { segment, part, .. }, outputs) = (*self, self.outputs());
        let (lane_bits, given_indices) = (lanes.trailing_zeros().into(), x.length - self.segments * segment);
        let numbers = [segment, part, self.parts(), outputs, lane_bits, wants_index, given_indices, same_as_zero];
        let args = [parameters(&numbers, pick.map(|pick| pick.order)), ("x", x.into()), ("out", out.into())];
        runtime.launch_with(&kernel, &args, [outputs.div_ceil(THREADS / lanes), 1, 1])
    }
}
