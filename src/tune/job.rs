//! Everything that a search takes from the moment of the call: each configuration's operations, and their inputs.
//! After that it needs neither the tunable's code nor the app's buffers.

use super::candidate::Candidate;
use super::inputs::Inputs;
use super::report::{Outcome, Report, Source, Status};
use super::tunable::default_order;
use super::{Tolerance, Tunable, Tuner};
use crate::error::Result;
use crate::runtime::{Epoch, Purpose, Runtime};

pub struct Job {
    pub epoch: Epoch,
    pub key: String,
    pub tolerance: Tolerance,
    pub has_snippet: bool,
    pub report: Report,
    /// The configurations that passed the checks at the call, the reference first.
    pub candidates: Vec<Candidate>,
    pub inputs: Inputs,
}

impl Job {
    /// The stored winner answered at the call, so nothing was recorded.
    pub fn is_settled(&self) -> bool {
        self.report.source == Source::Cache
    }

    /// A candidate that writes nothing would be the fastest, and as the reference it would condemn the rest.
    pub fn rule_out_those_that_write_nothing(&mut self) {
        if self.candidates.iter().any(Candidate::writes) {
            for candidate in self.candidates.extract_if(.., |it| !it.writes() && it.returned.is_empty()) {
                self.report.results[candidate.config].rule_out(Status::WrongResult, "it writes nothing");
            }
        }
    }

    /// Copies the buffers that the candidates work on, as they are now.
    pub fn take_inputs(&mut self, runtime: &Runtime) -> Result<()> {
        if !runtime.properties().is_dry() && !self.is_settled() {
            self.inputs = Inputs::gather(runtime, self.report.author, self.has_snippet, &mut self.candidates)?;
        }
        Ok(())
    }
}

impl Tuner {
    /// Gives a job that is settled, or that lacks only its inputs.
    pub(super) fn record_job(&self, call: &dyn Tunable, key: String, force: bool) -> Result<Job> {
        let results = (0..call.config_count()).map(|config| Outcome::waiting(call.describe(config))).collect();
        let mut job = Job {
            epoch: self.runtime.epoch()?,
            key,
            tolerance: call.tolerance(),
            has_snippet: call.has_snippet(),
            report: Report {
                name: call.name().into(),
                author: call.author(),
                best: 0,
                source: Source::Measured,
                results,
            },
            candidates: Vec::new(),
            inputs: Inputs::default(),
        };
        let stored = self.stored_for(&job);
        if let Some(stored) = &stored
            && !force
            && stored.is_final()
            && let Ok(recording) = self.runtime.record(Purpose::Tuning, &mut || call.run(stored.config))
            && stored.winner.entry.vouches_for(call.author(), recording.kernels())
        {
            stored.fill(&mut job.report);
            return Ok(job);
        }

        let (mut uploads, verifies_all) = (Vec::new(), self.runtime.properties().is_cpu());
        for config in default_order(call) {
            let result = &mut job.report.results[config];
            let is_winner = stored.as_ref().is_some_and(|stored| stored.config == config);
            if config != call.preferred() && !is_winner && !verifies_all && !call.is_promising(config) {
                result.rule_out(Status::Skipped, "it cannot win at this size on this device");
                continue;
            }
            match Candidate::record(&self.runtime, call, config) {
                Ok(mut candidate) => {
                    candidate.share_uploads(&mut uploads)?;
                    job.candidates.push(candidate);
                }
                Err(error) => result.rule_out(Status::Failed, error.message()),
            }
            self.runtime.check_epoch(job.epoch)?;
        }
        Ok(job)
    }
}
