//! Private memory on which recorded configurations are replayed, verified and timed.

use super::compare::{Comparison, Output, seed};
use super::job::{Candidate, Job, Start};
use super::textures::StandIns;
use super::{Author, Tolerance};
use crate::cause::Task;
use crate::collect::Collect;
use crate::error::Result;
use crate::kernel::Operand;
use crate::memory::{AllocationId, Region};
use crate::runtime::{Op, Private, Runtime, Timed};
use std::rc::Rc;

/// NaN as f32 and as f16. A pooled buffer may still hold the reference's answer.
const POISON: u32 = 0x7fc0_7fc0;

pub struct Workbench {
    runtime: Runtime,
    tolerance: Tolerance,
    has_wide_seeds: bool,
    masters: Vec<Master>,
    textures: StandIns,
    reference: Option<Vec<Output>>,
}

/// The contents that an input starts with, every time.
struct Master {
    original: AllocationId,
    memory: Rc<Private>,
    written: Vec<Region>,
}

/// Where each of a recording's allocations lies during one replay.
type Placement = Vec<(AllocationId, Rc<Private>)>;

fn placed(placement: &Placement, allocation: AllocationId) -> Option<&Rc<Private>> {
    placement.iter().find(|(original, _)| *original == allocation).map(|(_, memory)| memory)
}

impl Workbench {
    pub async fn new(runtime: &Runtime, job: &mut Job) -> Result<Workbench> {
        let (tolerance, has_wide_seeds) = (job.tolerance, job.report.author == Author::Builtin);
        let (masters, textures) = (Vec::new(), StandIns::new(runtime, &job.candidates, job.epoch).await?);
        let mut bench =
            Workbench { runtime: runtime.clone(), tolerance, has_wide_seeds, masters, textures, reference: None };
        runtime.privately(|| bench.fill_masters(job))?.1.await?;
        Ok(bench)
    }

    fn fill_masters(&mut self, job: &mut Job) -> Result<()> {
        for input in &mut job.inputs {
            let bytes = input.original.slice.byte_length();
            let memory = match std::mem::replace(&mut input.start, Start::Zeros) {
                Start::Copy(copy) => copy,
                Start::Zeros => self.runtime.allocate_private(bytes, true)?,
                Start::Seeded => {
                    let memory = self.runtime.allocate_private(bytes, false)?;
                    seed(&self.runtime, memory.slice, input.dtype, self.has_wide_seeds, self.masters.len())?;
                    memory
                }
            };
            let (original, written) = (input.original.allocation, std::mem::take(&mut input.written));
            self.masters.push(Master { original, memory: memory.into(), written });
        }
        let placement: Placement =
            self.masters.iter().map(|master| (master.original, master.memory.clone())).collect_vec();
        for op in std::mem::take(&mut job.setup) {
            if let Op::Launch(skipped) = &op {
                skipped.buffers().filter(|(_, it)| it.is_written()).try_for_each(|(_, it)| self.seed(&it.region))?;
            } else {
                self.runtime.bind(self.redirected(&[op], &placement)).commit()?;
            }
        }
        Ok(())
    }

    fn seed(&self, region: &Region) -> Result<()> {
        let Some(place) = self.masters.iter().position(|master| master.original == region.allocation) else {
            return Ok(());
        };
        seed(&self.runtime, self.masters[place].memory.words_at(region), region.dtype, self.has_wide_seeds, place)
    }

    /// Fresh copies of the inputs that may be written, and the masters themselves for the rest.
    fn place_inputs(&self) -> Result<Placement> {
        let place = |master: &Master| {
            if master.written.is_empty() {
                return Ok((master.original, master.memory.clone()));
            }
            let copy = self.runtime.allocate_private(master.memory.slice.byte_length(), false)?;
            self.runtime.copy(&master.memory.slice, &copy.slice, 0)?;
            Ok((master.original, Rc::new(copy)))
        };
        self.masters.iter().map(place).try_collect_vec()
    }

    fn redirected(&self, ops: &[Op], placement: &Placement) -> Vec<Op> {
        let mut ops = ops.to_vec();
        for op in &mut ops {
            op.redirect(&mut |region| {
                region.allocation = placed(placement, region.allocation).map_or(region.allocation, |it| it.allocation);
            });
            let Op::Launch(launch) = op else { continue };
            for operand in &mut launch.operands {
                if let Operand::Texture { texture, .. } = operand
                    && let Some(stand_in) = self.textures.of(texture.id)
                {
                    *texture = stand_in.clone();
                }
            }
        }
        ops
    }

    /// Returns the buffers that the configuration returns, if `is_checked`.
    fn replay(&self, candidate: &Candidate, inputs: &Placement, is_checked: bool) -> Result<Vec<Output>> {
        let mut own: Vec<AllocationId> = candidate.returned.iter().map(|(region, _)| region.allocation).collect_vec();
        let returned_count = own.len();
        candidate.ops.list.iter().for_each(|op| op.for_each_region(&mut |region, _| own.push(region.allocation)));
        let mut placement = inputs.clone();
        for (place, id) in own.into_iter().enumerate() {
            if placed(&placement, id).is_none() {
                let (bytes, zeroed) = self.runtime.inspect(id, |it| (it.bytes, it.starts_zeroed));
                let memory = self.runtime.allocate_private(bytes, zeroed)?;
                if is_checked && place < returned_count && !zeroed {
                    self.runtime.fill_words(&memory.slice, POISON)?;
                }
                placement.push((id, memory.into()));
            }
        }
        let returned = candidate.returned.iter().filter(|_| is_checked);
        let outputs =
            returned.filter_map(|(it, _)| Some(Output::of(placed(&placement, it.allocation)?, it))).collect_vec();
        let ops = self.runtime.bind(self.redirected(&candidate.ops.list, &placement));
        drop(placement);
        ops.commit().map(|()| outputs)
    }

    fn written_outputs(&self, placement: impl Iterator<Item = Rc<Private>>) -> Vec<Output> {
        let mut outputs = Vec::new();
        for (master, memory) in self.masters.iter().zip(placement) {
            master.written.iter().for_each(|region| outputs.push(Output::of(&memory, region)));
        }
        outputs
    }

    /// Everything that the configuration produces from the starting contents.
    fn produce(&self, candidate: &Candidate) -> Result<Vec<Output>> {
        self.textures.reset(candidate.config);
        let inputs = self.place_inputs()?;
        let mut returned = self.replay(candidate, &inputs, true)?;
        let mut outputs = self.written_outputs(inputs.into_iter().map(|(_, memory)| memory));
        outputs.append(&mut returned);
        self.textures.add_outputs(&self.runtime, candidate.config, &mut outputs).map(|()| outputs)
    }

    async fn run_once(&self, candidate: &Candidate) -> Result<Vec<Output>> {
        let (outputs, finished) = self.runtime.privately(|| self.produce(candidate))?;
        finished.await.map(|_| outputs)
    }

    /// The first candidate that runs becomes the reference. Gives the reason where a result differs from it.
    pub async fn verify(&mut self, candidate: &Candidate) -> Result<Option<String>> {
        let mut outputs = self.run_once(candidate).await?;
        if self.tolerance == Tolerance::Unchecked {
            return Ok(None);
        }
        if let Some(reference) = &self.reference {
            return Comparison::start(&self.runtime, reference, &outputs, self.tolerance)?.difference().await;
        }
        // Buffers that hold the answer already, from an earlier run, would let a kernel that writes nothing pass.
        let start = self.written_outputs(self.masters.iter().map(|master| master.memory.clone()));
        if !start.is_empty()
            && Comparison::start(&self.runtime, &start, &outputs, Tolerance::Relative(0.0))?
                .difference()
                .await?
                .is_none()
        {
            outputs.clear();
            let mut written = self.masters.iter().flat_map(|master| &master.written);
            self.runtime.privately(|| written.try_for_each(|region| self.seed(region)))?.1.await?;
            outputs = self.run_once(candidate).await?;
        }
        self.reference = Some(outputs);
        Ok(None)
    }

    /// Resolves once the batch is submitted, with the task that waits for it.
    pub async fn start_timing(&self, candidate: &Candidate, repetitions: u64) -> Result<Task<Result<Timed>>> {
        let (inputs, restored) = self.runtime.privately(|| self.place_inputs())?;
        // A pass's timestamps leave the restoring out. The wall clock would not.
        if !self.runtime.properties().has("timestamp-query") {
            restored.await?;
        }
        let repeat = || (0..repetitions).try_for_each(|_| self.replay(candidate, &inputs, false).map(drop));
        Ok(self.runtime.privately(repeat)?.1)
    }
}
