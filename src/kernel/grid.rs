//! How many workgroups a launch runs, and how a grid too large for one dispatch is split.

use crate::data::{DType, Value};
use crate::device::{Limit, Limits};
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::{Memory, Region};

/// Built-in ids are u32.
const MAX_THREADS_PER_DIMENSION: u64 = 1 << 32;
const MAX_DISPATCHES: u64 = 1 << 17;

#[derive(Clone, Debug)]
pub enum Grid {
    Direct([u32; 3]),
    /// The three counts.
    Indirect(Region),
}

pub fn dimensions(value: &Value) -> Result<[u64; 3]> {
    let mut counts = [1; 3];
    match value {
        Value::Numbers(given) if (1..=3).contains(&given.len()) => {
            for (count, number) in counts.iter_mut().zip(given) {
                *count = Value::Number(*number).count()?;
            }
        }
        Value::List(given) if (1..=3).contains(&given.len()) && !given[0].is_nothing() => {
            for (count, item) in counts.iter_mut().zip(given).filter(|(_, item)| !item.is_nothing()) {
                *count = item.count()?;
            }
        }
        Value::Number(_) => counts[0] = value.count()?,
        _ => return Err(value.mismatch("a count, or an array of one to three")),
    }
    Ok(counts)
}

impl Grid {
    pub(super) fn parse(grid: &Value, workgroup_size: [u32; 3], memory: &Memory, limits: &Limits) -> Result<Grid> {
        let mut given = grid.fields()?.iter().filter(|(_, value)| !value.is_nothing());
        let (Some((kind, value)), None) = (given.next(), given.next()) else {
            fail!(InvalidArgument, "give exactly one of threads, workgroups and indirectWorkgroups");
        };
        let sizes = workgroup_size.map(u64::from);
        let counts = match &**kind {
            "workgroups" => dimensions(value)?,
            "threads" => dimensions(value).map(|threads| [0, 1, 2].map(|axis| threads[axis].div_ceil(sizes[axis])))?,
            "indirectWorkgroups" => {
                let counts = value.buffer()?;
                if counts.dtype != DType::U32 || counts.length < 3 {
                    return Err(value.mismatch("a buffer of at least 3 u32 as indirectWorkgroups"));
                }
                return Ok(Grid::Indirect(Region { bytes: 12, ..memory.resolve(&counts)? }));
            }
            _ => fail!(InvalidArgument, "expected threads, workgroups or indirectWorkgroups, got \"{kind}\""),
        };
        let mut dispatches = 1_u64;
        for (count, size) in counts.into_iter().zip(sizes) {
            let threads = count.saturating_mul(size);
            if threads > MAX_THREADS_PER_DIMENSION || count > u32::MAX.into() {
                return Err(Error::limit("the number of threads", threads, "on a u32 id", MAX_THREADS_PER_DIMENSION));
            }
            dispatches = dispatches.saturating_mul(count.div_ceil(limits[Limit::WorkgroupsPerDimension]));
        }
        if dispatches > MAX_DISPATCHES {
            return Err(Error::limit("the number of dispatches", dispatches, "for one launch", MAX_DISPATCHES));
        }
        Ok(Grid::Direct(counts.map(|count| count as u32)))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Grid::Direct(counts) if counts.contains(&0))
    }

    pub(super) fn is_oversized(&self, limits: &Limits) -> bool {
        let most = limits[Limit::WorkgroupsPerDimension];
        !self.is_empty() && matches!(self, Grid::Direct(counts) if counts.iter().any(|&n| u64::from(n) > most))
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
