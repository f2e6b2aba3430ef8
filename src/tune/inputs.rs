//! The buffers, older than the call, that a job's candidates work on, and the contents that they start with.

use super::Author;
use super::candidate::{Candidate, is_older};
use crate::data::{DType, buffer_usage, texture_usage};
use crate::error::Result;
use crate::memory::{Allocation, AllocationId, Region, Sharing};
use crate::runtime::{Op, Private, Runtime};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    /// In a rehearsal: the operations, held back so far, that lead to the inputs' contents.
    pub history: Vec<Op>,
}

pub struct Input {
    pub original: Private,
    pub start: Start,
    pub uses: Uses,
}

/// What an input holds at the start of each replay.
pub enum Start {
    Zeros,
    Seeded,
    Copy(Private),
    /// A wrapped object that cannot be copied and is only read is used as it is.
    Original,
}

/// How the candidates use one allocation.
pub struct Uses {
    pub allocation: AllocationId,
    /// The dtype of its first use.
    pub dtype: DType,
    /// The ranges that are used with another dtype than that.
    pub cast: Vec<Region>,
    /// The ranges that some candidate may write.
    pub written: Vec<Region>,
}

/// The allocations in the order of their first use.
#[derive(Default)]
struct Found {
    list: Vec<Uses>,
    places: FxHashMap<AllocationId, usize>,
}

impl Found {
    fn note(&mut self, region: &Region, is_written: bool) {
        let Region { allocation, dtype, .. } = *region;
        let place = *self.places.entry(allocation).or_insert(self.list.len());
        if place == self.list.len() {
            self.list.push(Uses { allocation, dtype, cast: Vec::new(), written: Vec::new() });
        }
        let uses = &mut self.list[place];
        for (ranges, belongs) in [(&mut uses.cast, dtype != uses.dtype), (&mut uses.written, is_written)] {
            if belongs && !ranges.iter().any(|known| known.is_same_range(region)) {
                ranges.push(region.clone());
            }
        }
    }
}

impl Inputs {
    pub fn gather(
        runtime: &Runtime,
        author: Author,
        has_snippet: bool,
        candidates: &mut [Candidate],
    ) -> Result<Inputs> {
        let mut found = Found::default();
        for op in candidates.iter().flat_map(|candidate| &candidate.ops.list) {
            op.for_each_region(|region, is_written| {
                if is_older(runtime, region.allocation) {
                    found.note(region, is_written);
                }
            });
        }
        forget_unused_results(runtime, candidates, &found);
        let returned = candidates.iter().flat_map(|candidate| &candidate.returned);
        returned.filter(|it| is_older(runtime, it.region.allocation)).for_each(|it| found.note(&it.region, false));

        let is_seeded = author == Author::Builtin;
        let history = if is_seeded { Vec::new() } else { rehearsed_history(runtime, &mut found) };
        let mut written_before = FxHashSet::default();
        for op in &history {
            op.for_each_region(|region, is_written| written_before.extend(is_written.then_some(region.allocation)));
        }
        let input = |uses: Uses| {
            let is_written = !uses.written.is_empty() || written_before.contains(&uses.allocation);
            let is_made_up = is_seeded && !may_steer_snippet(has_snippet, uses.dtype);
            let start = if is_made_up { Start::Seeded } else { snapshot(runtime, uses.allocation, is_written)? };
            Ok(Input { original: runtime.hold(uses.allocation), start, uses })
        };
        Ok(Inputs { list: found.list.into_iter().map(input).collect::<Result<_>>()?, history })
    }
}

/// A snippet may take a word for an index or a count, and a random one could be out of bounds or hang the GPU. So such
/// a buffer keeps the app's contents, or where it has none yet gets small numbers.
pub fn may_steer_snippet(has_snippet: bool, dtype: DType) -> bool {
    has_snippet && matches!(dtype, DType::I32 | DType::U32)
}

/// A returned object may lead to all of the app's buffers, such as a model's weights. One that no candidate uses,
/// and that all of them return in the same place, cannot tell them apart, and is not worth a copy.
fn forget_unused_results(runtime: &Runtime, candidates: &mut [Candidate], used: &Found) {
    let Some(first) = candidates.first() else { return };
    let is_unused = |place: usize, region: &Region| {
        let returns_it = |it: &Candidate| it.returned.get(place).is_some_and(|it| it.region.is_same_range(region));
        is_older(runtime, region.allocation)
            && !used.places.contains_key(&region.allocation)
            && candidates.iter().all(returns_it)
    };
    let unused: Vec<bool> = first.returned.iter().enumerate().map(|(place, it)| is_unused(place, &it.region)).collect();
    for candidate in candidates {
        let mut unused = unused.iter();
        candidate.returned.retain(|_| unused.next() != Some(&true));
    }
}

/// Walks back through the held-back operations for those that wrote an input, or the source of a copy to one.
fn rehearsed_history(runtime: &Runtime, found: &mut Found) -> Vec<Op> {
    let mut history = Vec::new();
    runtime.for_each_held_back(&mut |op| {
        let mut matters = false;
        op.for_each_region(|region, is_written| {
            matters |= is_written && found.places.contains_key(&region.allocation);
        });
        if matters {
            if let Op::Copy { from, .. } = op {
                found.note(from, false);
            }
            history.push(op.clone());
        }
    });
    history.reverse();
    history
}

/// A copy needs the usage for it, and would lose a texture's further mip levels.
fn can_be_copied(allocation: &Allocation) -> bool {
    let Sharing::Wrapped { usage } = allocation.sharing else { return true };
    match &allocation.texture {
        Some(info) => usage & texture_usage::COPY_SRC != 0 && info.has_plain_texels() && info.mip_level_count == 1,
        None => usage & buffer_usage::COPY_SRC != 0,
    }
}

fn snapshot(runtime: &Runtime, id: AllocationId, is_written: bool) -> Result<Start> {
    if !runtime.inspect(id, can_be_copied) {
        return Ok(if is_written { Start::Seeded } else { Start::Original });
    }
    let (bytes, is_on_gpu, is_zeros) = runtime.inspect(id, |it| (it.bytes, it.buffer.is_some(), it.starts_zeroed()));
    if !is_on_gpu {
        return Ok(if is_zeros { Start::Zeros } else { Start::Seeded });
    }
    let copy = runtime.allocate_private_like(id, false)?;
    let to = copy.region();
    let from = Region { allocation: id, ..to.clone() };
    let ops = if bytes > 0 { vec![Op::Copy { from, to }] } else { Vec::new() };
    // There is no need to wait. If the copy fails on the GPU, so does the work that reads it.
    drop(runtime.privately(|| runtime.bind(ops).commit())?);
    Ok(Start::Copy(copy))
}
