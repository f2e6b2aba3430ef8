//! How lineage passes through a run of operations, worked out once. Applying it costs in proportion to the
//! allocations that outlast the run, where executing the operations would pay for every operand of every one.

use crate::cause::Cause;
use crate::memory::{AllocationId, Lineage, Memory, Unexecuted};
use crate::runtime::{Op, State};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A longer list of sources becomes a source itself. The last layer of a model depends on every weight before it, and
/// lists that grew without bound would take quadratic time.
const MOST_SOURCES: usize = 16;

#[derive(Default)]
pub(super) struct Flow {
    sources: Vec<Source>,
    outputs: Vec<(AllocationId, Origins)>,
}

enum Source {
    /// An allocation as it is before the run.
    Before(AllocationId),
    /// Made of earlier sources.
    Joined(Origins),
}

/// What some contents depend on.
#[derive(Clone, Default)]
struct Origins {
    /// Places in `Flow::sources`.
    sources: SmallVec<[usize; 4]>,
    /// In dry mode, the kernels of the run that lead to the contents.
    skipped: Option<Unexecuted>,
}

impl Origins {
    fn include(&mut self, other: &Origins) {
        for source in &other.sources {
            if !self.sources.contains(source) {
                self.sources.push(*source);
            }
        }
        self.skipped = self.skipped.take().or_else(|| other.skipped.clone());
    }

    /// `sources` holds the lineage of each source.
    fn lineage(&self, sources: &[Lineage]) -> Lineage {
        let mut parts = self.sources.iter().map(|&place| &sources[place]);
        let cause = Cause::join(parts.clone().filter_map(|part| part.cause.as_ref()));
        let earlier = parts.find_map(|part| part.unexecuted.as_ref());
        let unexecuted = match &self.skipped {
            Some(skipped) => Some(Unexecuted::after(earlier.or(Some(skipped)), &skipped.latest)),
            None => earlier.cloned(),
        };
        Lineage { cause, unexecuted }
    }
}

impl Flow {
    /// `outlasts` says whether anything may look at an allocation after the run.
    pub fn of(ops: &[Op], state: &State, outlasts: impl Fn(AllocationId) -> bool) -> Flow {
        let mut flow = Flow::default();
        let (mut read, mut written) = (FxHashMap::default(), FxHashMap::<AllocationId, Origins>::default());
        for op in ops {
            let mut origins = Origins::default();
            state.for_each_input(op, |region| {
                let id = region.allocation;
                origins.include(match written.get(&id) {
                    Some(known) => known,
                    None => read.entry(id).or_insert_with(|| flow.add(Source::Before(id))),
                });
            });
            if origins.sources.len() > MOST_SOURCES {
                origins = flow.add(Source::Joined(origins));
            }
            if let Op::Launch(launch) = op
                && state.properties.is_dry()
            {
                origins.skipped = Some(Unexecuted::after(origins.skipped.as_ref(), &launch.kernel.label));
            }
            op.for_each_region(|region, is_written| {
                written.extend(is_written.then(|| (region.allocation, origins.clone())));
            });
        }
        flow.outputs = written.into_iter().filter(|(id, _)| outlasts(*id)).collect();
        flow
    }

    fn add(&mut self, source: Source) -> Origins {
        self.sources.push(source);
        Origins { sources: smallvec![self.sources.len() - 1], skipped: None }
    }

    /// `batch` is the outcome of the batch that the run's commands went into, if it has any commands.
    pub fn apply(&self, memory: &mut Memory, batch: Option<&Cause>) {
        let mut sources: Vec<Lineage> = Vec::with_capacity(self.sources.len());
        for source in &self.sources {
            sources.push(match source {
                Source::Before(id) => memory[*id].lineage.clone(),
                Source::Joined(origins) => origins.lineage(&sources),
            });
        }
        // Most outputs wait for the same earlier batch, and one joined cause then serves them all.
        let mut latest: Option<(Cause, Option<Cause>)> = None;
        for (id, origins) in &self.outputs {
            let Lineage { cause, unexecuted } = origins.lineage(&sources);
            let cause = match (cause, &latest) {
                (None, _) => batch.cloned(),
                (Some(earlier), Some((known, joined))) if earlier.is(known) => joined.clone(),
                (Some(earlier), _) => {
                    let joined = Cause::join(batch.into_iter().chain([&earlier]));
                    latest.insert((earlier, joined)).1.clone()
                }
            };
            memory[*id].lineage = Lineage { cause, unexecuted };
        }
    }
}
