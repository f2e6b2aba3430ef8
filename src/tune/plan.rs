//! `tune`: deciding how much of the question the stored winner answers already, and doing the rest.

use super::format::Entry;
use super::job::Job;
use super::report::{Report, Source};
use super::search::{Finding, Search};
use super::stored::Stored;
use super::winners::User;
use super::{Author, Tunable, Tuner};
use crate::cause::{Cause, Task};
use crate::error::{Code, Result};
use std::rc::Rc;

/// It gets the report so far and how many configurations are done. An error from it ends the search.
pub type OnProgress = dyn Fn(&Report, usize) -> Result<()>;

#[derive(Clone)]
pub struct Controls {
    pub budget_ms: Option<f64>,
    pub force: bool,
    pub progress: Rc<OnProgress>,
}

enum Plan {
    /// Report the stored results.
    Recall(Stored),
    /// The call's arguments make the stored winner launch a text that is new. Verify that, and time nothing.
    Verify(Stored),
    /// Measure the configurations that the stored search did not get to, against its winner.
    Resume(Stored),
    Search,
}

impl Tuner {
    pub fn tune(&self, call: &dyn Tunable, controls: Controls) -> Result<Task<Result<Report>>> {
        self.runtime.check_not_recording("tune")?;
        let mut job = self.record_job(call, call.key()?, controls.force)?;
        job.take_inputs(&self.runtime)?;
        Ok(self.queue(job, controls, 0.0))
    }

    /// Does the job once those before it have ended. It may overrun its budget by `spare_ms`.
    pub(super) fn queue(&self, mut job: Job, controls: Controls, spare_ms: f64) -> Task<Result<Report>> {
        let (turn, ends_when_dropped) = Cause::pending();
        let (tuner, earlier) = (self.clone(), self.state.last_search.replace(Some(turn)));
        Box::pin(async move {
            let _ends_when_dropped = ends_when_dropped;
            if let Some(earlier) = earlier {
                earlier.settled().await;
            }
            tuner.runtime.check_epoch(job.epoch)?;
            tuner.carry_out(&mut job, &controls, spare_ms).await?;
            (controls.progress)(&job.report, job.report.results.len())?;
            Ok(job.report)
        })
    }

    async fn plan(&self, job: &Job, controls: &Controls) -> Result<Plan> {
        let Some(stored) = self.stored_for(job).filter(|_| !controls.force) else { return Ok(Plan::Search) };
        let (entry, author) = (&stored.winner.entry, job.report.author);
        let candidate = job.candidates.iter().find(|candidate| candidate.config == stored.config);
        let verified = candidate.filter(|candidate| entry.vouches_for(author, &candidate.kernels));

        // A new text means that the stored times are out of date, unless the arguments can explain it. They can if
        // this tunable has launched the verified text too, or if it is a built-in whose entry is not from 0.1.0.
        let is_current =
            verified.is_some() || stored.user.is_some() || (author == Author::Builtin && entry.statements.is_some());
        if !is_current {
            return Ok(Plan::Search);
        }
        if stored.leaves_more_for(controls.budget_ms) {
            return Ok(if controls.budget_ms.is_some() { Plan::Resume(stored) } else { Plan::Search });
        }
        Ok(match (candidate, verified) {
            (_, Some(verified)) => match verified.compile(&self.runtime).await {
                Ok(()) => {
                    stored.winner.note_user(User { author, config: stored.config, is_ready: true });
                    Plan::Recall(stored)
                }
                Err(error) if matches!(error.code(), Code::DeviceLost | Code::Disposed) => return Err(error),
                Err(_) => Plan::Search,
            },
            (Some(_), None) => Plan::Verify(stored),
            // The winner does not take these arguments, which is no reason to take it from the calls that it suits.
            (None, _) if stored.user.is_some() => Plan::Recall(stored),
            (None, _) => Plan::Search,
        })
    }

    async fn carry_out(&self, job: &mut Job, controls: &Controls, spare_ms: f64) -> Result<()> {
        if self.runtime.properties().is_cpu() {
            return self.verify_all(job, controls).await;
        }
        if job.is_settled() {
            // A search that was ahead in the queue may have found another winner since the call.
            if let Some(stored) = self.stored_for(job) {
                stored.fill(&mut job.report);
            }
            return Ok(());
        }
        let earlier = match self.plan(job, controls).await? {
            Plan::Recall(stored) => {
                stored.fill(&mut job.report);
                return Ok(());
            }
            _ if self.runtime.properties().is_dry() => return self.pick_unmeasured(job),
            Plan::Verify(stored) => return self.verify_new_text(job, controls, stored).await,
            Plan::Resume(stored) => Some(stored),
            Plan::Search => None,
        };
        let deadline = self.runtime.now() + controls.budget_ms.unwrap_or(f64::INFINITY) + spare_ms;
        let search = Search::new(&self.runtime, job, &*controls.progress).await?;
        let Some(Finding { winner, is_complete }) = search.find_fastest(earlier.as_ref(), deadline).await? else {
            // The stored winner goes only if it has failed on the GPU, since these arguments may be to blame otherwise.
            let has_run = |stored: &Stored| job.candidates.iter().any(|it| it.config == stored.config);
            if let Some(stored) = self.stored_for(job).filter(has_run) {
                self.drop_winner(&stored.winner);
            }
            return Err(job.report.nothing_worked());
        };
        job.report.best = winner;
        let entry =
            Entry { is_complete, budget_ms: controls.budget_ms.filter(|_| !is_complete), ..self.new_entry(job) };
        self.remember(job, entry);
        Ok(())
    }

    /// Times on the CPU say nothing of a GPU. So the reference is the best, and nothing is stored.
    async fn verify_all(&self, job: &mut Job, controls: &Controls) -> Result<()> {
        let search = Search::new(&self.runtime, job, &*controls.progress).await?;
        let Some(reference) = search.verify_all().await? else { return Err(job.report.nothing_worked()) };
        (job.report.best, job.report.source) = (reference, Source::Unmeasured);
        Ok(())
    }

    fn pick_unmeasured(&self, job: &mut Job) -> Result<()> {
        job.rule_out_those_that_write_nothing();
        job.candidates.iter().for_each(|candidate| job.report.results[candidate.config].accept(None));
        let Some(first) = job.candidates.first() else { return Err(job.report.nothing_worked()) };
        (job.report.best, job.report.source) = (first.config, Source::Unmeasured);
        self.remember(job, self.new_entry(job));
        Ok(())
    }

    /// If the new text is wrong, the report names the default, which is what these arguments go on getting. The
    /// entry stays as it is, for the texts that are right.
    async fn verify_new_text(&self, job: &mut Job, controls: &Controls, stored: Stored) -> Result<()> {
        let search = Search::new(&self.runtime, job, &*controls.progress).await?;
        let Some(best) = search.verify_only(stored.config).await? else { return Err(job.report.nothing_worked()) };
        job.report.best = best;
        if best == stored.config {
            stored.fill(&mut job.report);
            job.report.source = Source::Measured;
            self.remember(job, stored.winner.entry.clone());
        }
        Ok(())
    }
}
