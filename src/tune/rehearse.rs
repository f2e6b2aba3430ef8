//! Rehearsal: learn what a piece of code will need, and get that ready, without executing any of it.

use super::job::Job;
use super::{Controls, Report, Tunable, Tuner};
use crate::cause::Task;
use crate::error::Result;
use crate::runtime::Purpose;

pub struct Rehearsed {
    pub launches: u64,
    pub peak_bytes: u64,
    pub tuned: Vec<Report>,
}

pub(super) struct Met {
    force: bool,
    jobs: Vec<Job>,
}

impl Tuner {
    pub fn rehearse(
        &self,
        body: &mut dyn FnMut() -> Result<()>,
        tuning: Option<Controls>,
    ) -> Result<Task<Result<Rehearsed>>> {
        let force = tuning.as_ref().is_some_and(|controls| controls.force);
        self.state.met.borrow_mut().push(Met { force, jobs: Vec::new() });
        let recording =
            self.runtime.record(if tuning.is_some() { Purpose::TuningRehearsal } else { Purpose::Rehearsal }, body);
        let met = self.state.met.borrow_mut().pop();
        let recording = recording?;

        let (mut needed, mut optional) = (Vec::new(), Vec::new());
        for used in recording.kernels() {
            if used.is_optional { &mut optional } else { &mut needed }.push((used.kernel.clone(), used.variant));
        }
        let (needed, optional) = (self.runtime.compile(&[], &needed)?, self.runtime.compile(&[], &optional)?);
        let compiled = async {
            optional.await.ok();
            needed.await
        };
        let (launches, peak_bytes) = (recording.launches(), recording.peak_bytes());
        let (tuner, jobs) = (self.clone(), met.map(|met| met.jobs).unwrap_or_default());
        Ok(Box::pin(async move {
            let mut tuned: Vec<Report> = Vec::new();
            let Some(mut controls) = tuning else {
                return compiled.await.map(|_| Rehearsed { launches, peak_bytes, tuned });
            };
            let deadline = controls.budget_ms.map(|budget| tuner.runtime.now() + budget);
            let count = jobs.len();
            for (index, job) in jobs.into_iter().enumerate() {
                // Each search gets an even share of the time that is left.
                controls.budget_ms = deadline.map(|end| (end - tuner.runtime.now()).max(0.0) / (count - index) as f64);
                tuned.push(tuner.search(job, controls.clone()).await?);
            }
            compiled.await.map(|_| Rehearsed { launches, peak_bytes, tuned })
        }))
    }

    /// In a tuning rehearsal, takes down a job for each key the first time that it is met.
    pub(super) fn meet(&self, call: &dyn Tunable) -> Result<()> {
        if self.state.met.borrow().is_empty() || self.runtime.recording_purpose() != Some(Purpose::TuningRehearsal) {
            return Ok(());
        }
        let is_same = |job: &Job| job.report.name == call.name() && job.key == call.key();
        let new = self.state.met.borrow().last().filter(|met| !met.jobs.iter().any(is_same)).map(|met| met.force);
        if let Some(force) = new {
            let job = self.prepare(call, force)?;
            // Where nothing works, the call itself is about to say why.
            if (!job.candidates.is_empty() || self.is_settled(&job))
                && let Some(met) = self.state.met.borrow_mut().last_mut()
            {
                met.jobs.push(job);
            }
        }
        Ok(())
    }
}
