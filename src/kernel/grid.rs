//! How many workgroups a launch runs, and how a grid too large for one dispatch is split.

use crate::data::{DType, Slice};
use crate::device::{Limit, Limits};
use crate::error::{Error, Result};
use crate::fail;

/// WGSL's built-in ids are u32, so no thread past this could have one.
const MAX_THREADS_PER_DIMENSION: u64 = 1 << 32;
const MAX_DISPATCHES: u64 = 1 << 17;
/// Chromium checks each indirect dispatch with a buffer and a pass of its own, which takes about 0.2 ms. This many
/// workgroups and threads that leave at once should cost even a small GPU less than that.
const MOST_IDLE_WORKGROUPS: u64 = 1 << 14;
const MOST_IDLE_THREADS: u64 = 1 << 20;

/// A grid as a caller gives it.
#[derive(Clone, Copy, Debug)]
pub enum Grid {
    /// These are rounded up to whole workgroups.
    Threads([u64; 3]),
    Workgroups([u64; 3]),
    /// The three counts of workgroups are at the start of this buffer.
    Indirect(Slice),
    /// As many threads along x as the first element of `count` says when the launch runs, and at most `max_threads`.
    Counted {
        count: Slice,
        max_threads: u64,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum CheckedGrid {
    /// The numbers of workgroups.
    Direct([u32; 3]),
    /// The counts are the launch's last operand.
    Indirect,
    /// The count is the launch's last operand but one. The last takes the arguments of its dispatches.
    Counted(CountedGrid),
}

#[derive(Clone, Copy, Debug)]
pub struct CountedGrid {
    pub max_threads: u32,
    /// How many dispatches the maximum takes.
    pub parts: u32,
    /// The maximum's workgroups, if they are all dispatched, and those past the count leave at once. Otherwise the
    /// dispatches are indirect.
    pub fixed_workgroups: Option<u32>,
}

impl Grid {
    pub(super) fn check(&self, workgroup_size: [u32; 3], limits: &Limits) -> Result<CheckedGrid> {
        let sizes = workgroup_size.map(u64::from);
        let counts = match *self {
            Grid::Workgroups(counts) => counts,
            Grid::Threads(threads) => std::array::from_fn(|axis| threads[axis].div_ceil(sizes[axis])),
            Grid::Indirect(counts) if counts.dtype == DType::U32 && counts.length >= 3 => {
                return Ok(CheckedGrid::Indirect);
            }
            Grid::Indirect(counts) => {
                fail!(InvalidArgument, "expected a buffer of at least 3 u32 as indirectWorkgroups, got {counts}")
            }
            Grid::Counted { count, .. } if count.dtype != DType::U32 || count.length == 0 => {
                fail!(InvalidArgument, "expected a buffer of at least 1 u32 as threads, got {count}")
            }
            Grid::Counted { max_threads, .. } => [max_threads.div_ceil(sizes[0]), 1, 1],
        };
        let (mut dispatches, most) = (1_u64, limits[Limit::WorkgroupsPerDimension]);
        for (count, size) in counts.into_iter().zip(sizes) {
            if count > u32::MAX.into() || count * size > MAX_THREADS_PER_DIMENSION {
                let threads = count.saturating_mul(size);
                return Err(Error::limit("the number of threads", threads, "on a u32 id", MAX_THREADS_PER_DIMENSION));
            }
            if count == 0 || count > most {
                dispatches = dispatches.saturating_mul(count.div_ceil(most));
            }
        }
        if dispatches > MAX_DISPATCHES {
            return Err(Error::limit("the number of dispatches", dispatches, "for one launch", MAX_DISPATCHES));
        }
        Ok(match *self {
            Grid::Counted { max_threads: max_threads @ 1.., .. } => {
                // No count is above what a u32 holds.
                let max_threads = u32::try_from(max_threads).unwrap_or(u32::MAX);
                let threads = counts[0] * sizes.iter().product::<u64>();
                let is_small = dispatches == 1 && counts[0] <= MOST_IDLE_WORKGROUPS && threads <= MOST_IDLE_THREADS;
                let fixed_workgroups = is_small.then_some(counts[0] as u32);
                CheckedGrid::Counted(CountedGrid { max_threads, parts: dispatches as u32, fixed_workgroups })
            }
            _ => CheckedGrid::Direct(counts.map(|count| count as u32)),
        })
    }
}

impl CheckedGrid {
    pub fn is_empty(&self) -> bool {
        matches!(self, CheckedGrid::Direct([0, _, _] | [_, 0, _] | [_, _, 0]))
    }

    pub fn indirect_dispatches(&self) -> u32 {
        match *self {
            CheckedGrid::Indirect => 1,
            CheckedGrid::Counted(CountedGrid { parts, fixed_workgroups: None, .. }) => parts,
            _ => 0,
        }
    }

    /// Whether its dispatches differ from the grid that the kernel must see.
    pub(super) fn needs_offsets(&self, limits: &Limits) -> bool {
        let most = limits[Limit::WorkgroupsPerDimension];
        match *self {
            CheckedGrid::Direct([x, y, z]) => u64::from(x.max(y).max(z)) > most && !self.is_empty(),
            CheckedGrid::Indirect => false,
            CheckedGrid::Counted(grid) => grid.parts > 1 || grid.fixed_workgroups.is_some(),
        }
    }

    /// The first workgroup and the counts of each dispatch that together cover `total` exactly.
    pub fn split(total: [u32; 3], limits: &Limits) -> impl Iterator<Item = ([u32; 3], [u32; 3])> + use<> {
        let most = u32::try_from(limits[Limit::WorkgroupsPerDimension]).unwrap_or(u32::MAX);
        let [across, down, deep] = total.map(|count| count.div_ceil(most));
        (0..across * down * deep).map(move |index| {
            let base = [index % across, index / across % down, index / across / down].map(|step| step * most);
            (base, [0, 1, 2].map(|axis| most.min(total[axis] - base[axis])))
        })
    }
}
