//! Private memory on which recorded configurations are replayed, so that the app's buffers never change.

use super::Author;
use super::candidate::{Candidate, Held};
use super::compare::Output;
use super::counts::Count;
use super::inputs::{Inputs, Start, Uses, may_steer_snippet};
use super::job::Job;
use super::scratch_textures::ScratchTextures;
use super::seed::{Data, seed};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::memory::{AllocationId, Region};
use crate::runtime::{Op, Private, Runtime};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

/// NaN as f32 and as f16. A result starts out as this, because a pooled buffer may still hold the reference's answer.
const POISON: u32 = 0x7fc0_7fc0;

pub struct Workbench {
    runtime: Runtime,
    /// What inputs with no contents of their own start with.
    first_data: Data,
    has_snippet: bool,
    masters: Vec<Master>,
    counts: Vec<Count>,
    textures: ScratchTextures,
}

/// The contents that an input starts with, every time.
struct Master {
    memory: Rc<Private>,
    uses: Uses,
}

/// Where each of a recording's allocations lies during one replay.
pub type Placement = FxHashMap<AllocationId, Rc<Private>>;

impl Workbench {
    /// Takes the job's inputs.
    pub async fn new(runtime: &Runtime, job: &mut Job) -> Result<Workbench> {
        let textures = ScratchTextures::new(runtime, &job.candidates, job.epoch).await?;
        let first_data = if job.report.author == Author::Builtin { Data::Random } else { Data::Harmless };
        let (counts, has_snippet) = (Count::all_of(&job.candidates), job.has_snippet);
        let mut bench =
            Workbench { runtime: runtime.clone(), first_data, has_snippet, masters: Vec::new(), counts, textures };
        runtime.privately(|| bench.fill_masters(std::mem::take(&mut job.inputs)))?.1.await?;
        bench.seed_zero_counts().await?;
        Ok(bench)
    }

    /// The app's own counts are kept, since they may say how much of its data is valid, unless they launch nothing.
    async fn seed_zero_counts(&self) -> Result<()> {
        for count in &self.counts {
            let master = self.masters.iter().find(|it| it.uses.allocation == count.region.allocation);
            if let Some(Master { memory, .. }) = master.filter(|_| self.can_copy(&count.region))
                && count.is_zero(&self.runtime, memory).await?
            {
                self.runtime.privately(|| count.seed(&self.runtime, memory))?.1.await?;
            }
        }
        Ok(())
    }

    /// Seeding a range of an input leaves no useful count in it, so this then sets the counts that lie there.
    fn seed_counts(&self, memory: &Private, is_seeded: impl Fn(&Region) -> bool) -> Result<()> {
        self.counts.iter().filter(|it| is_seeded(&it.region)).try_for_each(|it| it.seed(&self.runtime, memory))
    }

    fn fill_masters(&mut self, Inputs { list, history }: Inputs) -> Result<()> {
        for input in list {
            let is_seeded = matches!(input.start, Start::Seeded);
            let memory = match input.start {
                Start::Copy(copy) => copy,
                Start::Original => input.original,
                Start::Zeros | Start::Seeded => {
                    self.runtime.allocate_private_like(input.uses.allocation, !is_seeded)?
                }
            };
            self.masters.push(Master { memory: memory.into(), uses: input.uses });
            if is_seeded {
                self.seed_master(self.masters.len() - 1, self.first_data)?;
            }
        }
        let placement: Placement = self.masters.iter().map(|it| (it.uses.allocation, it.memory.clone())).collect();
        for op in history {
            if let Op::Launch(skipped) = &op {
                // A rehearsal executes no kernel, so seeded data takes the place of what this one would have written.
                let mut written = skipped.buffers().filter(|(_, used)| used.is_written());
                written.try_for_each(|(_, used)| self.seed_range(&used.region))?;
            } else {
                self.runtime.bind(self.redirected(&[op], &placement)).commit()?;
            }
        }
        Ok(())
    }

    fn seed(&self, words: Slice, dtype: DType, data: Data, stream: usize) -> Result<()> {
        let data = if may_steer_snippet(self.has_snippet, dtype) { Data::Harmless } else { data };
        seed(&self.runtime, words, dtype, data, stream)
    }

    fn seed_master(&self, place: usize, data: Data) -> Result<()> {
        let Master { memory, uses } = &self.masters[place];
        self.seed(memory.slice, uses.dtype, data, place)?;
        uses.cast.iter().try_for_each(|it| self.seed(memory.words_at(it), it.dtype, data, place))?;
        self.seed_counts(memory, |count| count.allocation == uses.allocation)
    }

    fn seed_range(&self, region: &Region) -> Result<()> {
        let Some(place) = self.masters.iter().position(|it| it.uses.allocation == region.allocation) else {
            return Ok(());
        };
        self.seed(self.masters[place].memory.words_at(region), region.dtype, self.first_data, place)?;
        self.seed_counts(&self.masters[place].memory, |count| count.overlaps(region))
    }

    /// Replaces the contents of all inputs but those that may steer a snippet. If that fails on the GPU, so does the
    /// next replay.
    pub fn seed_inputs(&self, data: Data) -> Result<()> {
        let is_made_up = |place: &usize| !may_steer_snippet(self.has_snippet, self.masters[*place].uses.dtype);
        let mut places = (0..self.masters.len()).filter(is_made_up);
        self.runtime.privately(|| places.try_for_each(|place| self.seed_master(place, data))).map(drop)
    }

    /// Replaces the contents of the ranges that candidates write. If that fails on the GPU, so does the next replay.
    pub fn seed_written_ranges(&self) -> Result<()> {
        let mut written = self.masters.iter().flat_map(|master| &master.uses.written);
        self.runtime.privately(|| written.try_for_each(|region| self.seed_range(region))).map(drop)
    }

    /// The ranges that candidates write, as they are before a replay.
    pub fn written_ranges(&self) -> Result<Vec<Output>> {
        let ranges =
            self.masters.iter().flat_map(|it| it.uses.written.iter().map(|range| Output::of(&it.memory, range)));
        Ok(self.runtime.privately(|| ranges.map(|range| range.in_buffer(&self.runtime)).collect())?.0)
    }

    /// Copies of the inputs that may be written, and the masters themselves for the rest.
    pub fn fresh_inputs(&self) -> Result<Placement> {
        let place = |Master { memory, uses }: &Master| {
            if uses.written.is_empty() {
                return Ok((uses.allocation, memory.clone()));
            }
            let copy = self.runtime.allocate_private_like(memory.allocation, false)?;
            self.runtime.copy(&memory.slice, &copy.slice, 0)?;
            Ok((uses.allocation, Rc::new(copy)))
        };
        self.masters.iter().map(place).collect()
    }

    fn redirected(&self, ops: &[Op], placement: &Placement) -> Vec<Op> {
        let mut ops = ops.to_vec();
        for op in &mut ops {
            op.redirect(&mut |region| {
                region.allocation = placement.get(&region.allocation).map_or(region.allocation, |it| it.allocation);
            });
            self.textures.redirect(op);
        }
        ops
    }

    /// False for a wrapped buffer that lacks the usage, where the bench has to use the app's own memory.
    pub fn can_copy(&self, region: &Region) -> bool {
        !self.masters.iter().any(|master| master.memory.allocation == region.allocation)
    }

    /// Replays a candidate's operations, with new memory for the buffers that it made. Gives what it leaves in
    /// `results`.
    pub fn replay(&self, ops: &[Op], inputs: &Placement, results: &[&Held]) -> Result<Vec<Output>> {
        let mut needed: Vec<AllocationId> = results.iter().map(|it| it.region.allocation).collect();
        for op in ops {
            op.for_each_region(|region, _| needed.push(region.allocation));
        }
        let mut placement = inputs.clone();
        for (place, id) in needed.into_iter().enumerate() {
            let Entry::Vacant(unplaced) = placement.entry(id) else { continue };
            let is_zeroed = self.runtime.inspect(id, |it| it.starts_zeroed() || it.texture.is_some());
            let memory = unplaced.insert(self.runtime.allocate_private_like(id, is_zeroed)?.into());
            if place < results.len() && !is_zeroed {
                // To the CPU backend the result stays unwritten, as it would not after a plain fill.
                self.runtime.bind(vec![Op::Renew { to: memory.region(), word: Some(POISON) }]).commit()?;
            }
        }
        let outputs = results.iter().map(|it| Output::of(&placement[&it.region.allocation], &it.region)).collect();
        let ops = self.runtime.bind(self.redirected(ops, &placement));
        // Now only the operations hold the scratch, so each buffer can be reused after its last use.
        drop(placement);
        ops.commit().map(|()| outputs)
    }

    fn shows_result(&self, candidate: &Candidate) -> bool {
        candidate.has_visible_result || self.textures.has_result_of(candidate)
    }

    /// Whether `run_once` gives anything that the candidate itself has written.
    pub fn has_results(&self, candidate: &Candidate) -> bool {
        self.shows_result(candidate) || !candidate.left_alive.is_empty()
    }

    /// Everything that the candidate produces from the inputs' starting contents.
    pub async fn run_once(&self, candidate: &Candidate) -> Result<Vec<Output>> {
        let left_alive = if self.shows_result(candidate) { &[][..] } else { &candidate.left_alive };
        let results: Vec<&Held> = candidate.returned.iter().chain(left_alive).collect();
        let (outputs, finished) = self.runtime.privately(|| {
            self.textures.reset(&self.runtime, candidate.config)?;
            let inputs = self.fresh_inputs()?;
            let written = self.masters.iter().flat_map(|master| &master.uses.written);
            let mut outputs: Vec<Output> = written.map(|it| Output::of(&inputs[&it.allocation], it)).collect();
            outputs.extend(self.replay(&candidate.ops.list, &inputs, &results)?);
            outputs.extend(self.textures.outputs(candidate.config));
            outputs.into_iter().map(|output| output.in_buffer(&self.runtime)).collect()
        })?;
        finished.await.map(|_| outputs)
    }
}
