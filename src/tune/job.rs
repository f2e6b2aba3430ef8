//! Everything that a search takes from the moment of the call: each configuration's operations, and their inputs.
//! After that it needs neither the tunable's code nor the app's buffers.

use super::choose::default_order;
use super::report::{Outcome, Report, Status};
use super::textures::check_verifiable;
use super::{Author, Tolerance, Tunable, Tuner};
use crate::collect::Collect;
use crate::data::{Bytes, DType};
use crate::error::Result;
use crate::fail;
use crate::memory::{AllocationId, Region};
use crate::runtime::{Epoch, KernelUse, Op, Ops, Private, Purpose};

pub struct Job {
    pub epoch: Epoch,
    pub key: String,
    pub tolerance: Tolerance,
    pub report: Report,
    /// Those that passed the checks at the call, the reference first.
    pub candidates: Vec<Candidate>,
    pub inputs: Vec<Input>,
    /// In a rehearsal: the operations, held back so far, that lead to the inputs' contents.
    pub setup: Vec<Op>,
}

pub struct Candidate {
    pub config: usize,
    pub ops: Ops,
    pub launches: u64,
    pub kernels: Vec<KernelUse>,
    pub returned: Vec<(Region, Private)>,
}

impl Candidate {
    pub fn writes(&self) -> bool {
        self.ops.list.iter().any(|op| {
            let mut writes = matches!(op, Op::Launch(launch) if launch.textures().any(|(.., is_written)| is_written));
            op.for_each_region(&mut |_, is_written| writes |= is_written);
            writes
        })
    }
}

/// An allocation that is older than the call.
pub struct Input {
    pub original: Private,
    pub dtype: DType,
    pub start: Start,
    /// The ranges that some configuration may write.
    pub written: Vec<Region>,
}

pub enum Start {
    Zeros,
    Seeded,
    Copy(Private),
}

impl Tuner {
    /// Where the answer is known already, the job has no candidates.
    pub(super) fn prepare(&self, call: &dyn Tunable, force: bool) -> Result<Job> {
        let outcome =
            |config| Outcome { config: call.describe(config), status: Status::Skipped, ms: None, reason: None };
        let results = (0..call.config_count()).map(outcome).collect_vec();
        let report = Report { name: call.name().into(), author: call.author(), best: 0, source: "measured", results };
        let (epoch, key, tolerance) = (self.runtime.epoch()?, call.key().into(), call.tolerance());
        let (candidates, inputs, setup) = Default::default();
        let mut job = Job { epoch, key, tolerance, report, candidates, inputs, setup };
        if !force && self.is_settled(&job) {
            return Ok(job);
        }

        let mut payloads = Vec::new();
        for config in default_order(call) {
            if config != call.preferred() && !call.is_promising(config) {
                job.report.results[config].set(Status::Skipped, "it cannot win at this size on this device");
                continue;
            }
            match self.candidate(call, config, &mut payloads) {
                Ok(candidate) => job.candidates.push(candidate),
                Err(error) => job.report.results[config].set(Status::Failed, error.message()),
            }
            self.runtime.check_epoch(epoch)?;
        }
        if !self.runtime.properties().is_dry {
            self.gather_inputs(&mut job)?;
        }
        Ok(job)
    }

    fn candidate(&self, call: &dyn Tunable, config: usize, payloads: &mut Vec<Bytes>) -> Result<Candidate> {
        let mut returned = Vec::new();
        let mut recording = self.runtime.record(Purpose::Tuning, &mut || {
            call.run(config)?;
            for slice in call.returned()? {
                let region = self.runtime.region(&slice)?;
                returned.push((region.clone(), self.runtime.hold(region.allocation)));
            }
            Ok(())
        })?;
        if recording.disposed_older_handles() {
            fail!(InvalidArgument, "`run` disposed a handle that is older than itself");
        }
        let mut ops = recording.take_ops();
        if call.tolerance() != Tolerance::Unchecked {
            check_verifiable(&ops.list)?;
        }
        // Configurations mostly upload the same data, and one copy of it serves them all.
        let mut share = |data: &mut Bytes| {
            match payloads.iter().rev().take(16).find(|known| known.has_same_contents(data)) {
                Some(known) => *data = known.clone(),
                None => payloads.push(data.clone()),
            }
            Ok(())
        };
        ops.list.iter_mut().try_for_each(|op| op.for_each_payload(&mut share))?;
        Ok(Candidate { config, ops, launches: recording.launches(), kernels: recording.kernels().to_vec(), returned })
    }

    fn gather_inputs(&self, job: &mut Job) -> Result<()> {
        let mut found: Vec<(Region, Vec<Region>)> = Vec::new();
        let mut note = |region: &Region, is_written: bool| {
            // The handles that a configuration made are disposed by now.
            if self.runtime.inspect(region.allocation, |allocation| allocation.owners > 0) {
                let written = written_ranges(&mut found, region);
                if is_written && !written.iter().any(|known| known.is_same_range(region)) {
                    written.push(region.clone());
                }
            }
        };
        for candidate in &job.candidates {
            candidate.ops.list.iter().for_each(|op| op.for_each_region(&mut note));
            candidate.returned.iter().for_each(|(region, _)| note(region, false));
        }
        let is_seeded = job.report.author == Author::Builtin;
        if !is_seeded {
            job.setup = self.rehearsed_history(&mut found);
        }
        for (region, written) in found {
            let (original, dtype) = (self.runtime.hold(region.allocation), region.dtype);
            let start = if is_seeded { Start::Seeded } else { self.snapshot(region.allocation)? };
            job.inputs.push(Input { original, dtype, start, written });
        }
        Ok(())
    }

    /// Walks back through the held-back operations for those that wrote an input, or the source of a copy to one.
    fn rehearsed_history(&self, found: &mut Vec<(Region, Vec<Region>)>) -> Vec<Op> {
        let mut history = Vec::new();
        self.runtime.for_each_held_back(&mut |op| {
            let mut matters = false;
            op.for_each_region(&mut |region, is_written| {
                matters |= is_written && found.iter().any(|(input, _)| input.allocation == region.allocation);
            });
            if matters {
                if let Op::Copy { from, .. } = op {
                    written_ranges(found, from);
                }
                history.push(op.clone());
            }
        });
        history.reverse();
        history
    }

    fn snapshot(&self, id: AllocationId) -> Result<Start> {
        let (bytes, is_on_gpu, is_zeros) =
            self.runtime.inspect(id, |it| (it.bytes, it.buffer.is_some(), it.starts_zeroed));
        if !is_on_gpu {
            return Ok(if is_zeros { Start::Zeros } else { Start::Seeded });
        }
        let copy = self.runtime.allocate_private(bytes, false)?;
        let to = self.runtime.region(&copy.slice)?;
        let from = Region { allocation: id, ..to.clone() };
        let ops = if bytes > 0 { vec![Op::Copy { from, to }] } else { Vec::new() };
        // If this fails, the copy's lineage says so.
        drop(self.runtime.privately(|| self.runtime.bind(ops).commit())?);
        Ok(Start::Copy(copy))
    }
}

/// The list for the region's allocation, which this adds if it is new.
fn written_ranges<'a>(found: &'a mut Vec<(Region, Vec<Region>)>, region: &Region) -> &'a mut Vec<Region> {
    let place = found.iter().position(|(known, _)| known.allocation == region.allocation).unwrap_or(found.len());
    if place == found.len() {
        found.push((region.clone(), Vec::new()));
    }
    &mut found[place].1
}
