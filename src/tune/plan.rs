//! `tune`: deciding how much of the question the stored winner answers already, and storing what is learnt.

use super::format::Entry;
use super::job::Job;
use super::report::{Outcome, Report, Source, Status};
use super::search::{Finding, Search};
use super::winners::{User, Winner};
use super::{Author, Tunable, Tuner};
use crate::cause::{Cause, Task};
use crate::error::{Code, Result};
use crate::stream::Chore;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An entry from 0.1.0 does not say what budget cut it short. It is credited with this much for each configuration
/// that had its turn, so that an app which asks again with the same budget is not made to measure.
const ASSUMED_MS_FOR_TURN: f64 = 1000.0;

/// Is told the report so far and how many configurations are done. An error from it ends the search.
pub type Progress = dyn Fn(&Report, usize) -> Result<()>;

#[derive(Clone)]
pub struct Controls {
    pub budget_ms: Option<f64>,
    pub force: bool,
    pub progress: Rc<Progress>,
}

/// A measured winner that is one of a job's configurations.
pub struct Stored {
    pub winner: Rc<Winner>,
    pub config: usize,
    user: Option<User>,
    /// What the entry says about each of the job's configurations, if anything.
    pub results: Vec<Option<Outcome>>,
}

impl Stored {
    /// Whether a search with this budget would get to configurations that the stored one did not.
    fn leaves_more_for(&self, budget_ms: Option<f64>) -> bool {
        let entry = &self.winner.entry;
        let turns = entry.results.iter().filter(|result| result.status != Status::Skipped).count();
        let earlier_ms = entry.budget_ms.unwrap_or(turns as f64 * ASSUMED_MS_FOR_TURN);
        let is_larger = budget_ms.is_none_or(|budget| budget > earlier_ms);
        self.results.iter().any(Option::is_none) || (!entry.is_complete && is_larger)
    }

    /// Nothing is left to measure or to compile.
    pub fn is_final(&self) -> bool {
        !self.leaves_more_for(None) && self.user.is_some_and(|user| user.is_ready)
    }

    pub fn fill(&self, report: &mut Report) {
        for (result, stored) in report.results.iter_mut().zip(&self.results) {
            stored.iter().for_each(|stored| result.clone_from(stored));
        }
        (report.best, report.source) = (self.config, Source::Cache);
    }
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
                earlier.outcome().await.ok();
            }
            tuner.runtime.check_epoch(job.epoch)?;
            tuner.carry_out(&mut job, &controls, spare_ms).await?;
            (controls.progress)(&job.report, job.report.results.len())?;
            Ok(job.report)
        })
    }

    pub(super) fn stored_for(&self, Job { report, key, .. }: &Job) -> Option<Stored> {
        let winner = self.state.winners.borrow().get(&report.name, key).filter(|winner| winner.is_measured)?;
        let stored: FxHashMap<&str, &Outcome> = winner.entry.results.iter().map(|it| (&*it.config, it)).collect();
        let results = report.results.iter().map(|ours| stored.get(&*ours.config).copied().cloned()).collect();
        let (config, user) = (report.place_of(&winner.entry.winner)?, winner.user(report.author));
        Some(Stored { winner, config, user, results })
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
        if job.is_settled() {
            // A search that was ahead in the queue may have found another winner since the call.
            self.stored_for(job).inspect(|stored| stored.fill(&mut job.report));
            return Ok(());
        }
        let earlier = match self.plan(job, controls).await? {
            Plan::Recall(stored) => {
                stored.fill(&mut job.report);
                return Ok(());
            }
            _ if self.runtime.properties().is_dry => return self.pick_unmeasured(job),
            Plan::Verify(stored) => return self.verify_new_text(job, controls, stored).await,
            Plan::Resume(stored) => Some(stored),
            Plan::Search => None,
        };
        let deadline = self.runtime.now() + controls.budget_ms.unwrap_or(f64::INFINITY) + spare_ms;
        let search = Search::new(&self.runtime, job, &*controls.progress).await?;
        let Some(Finding { winner, is_complete }) = search.find_fastest(earlier.as_ref(), deadline).await? else {
            // The stored winner goes only if it has failed on the GPU, since these arguments may be to blame otherwise.
            let has_run = |stored: &Stored| job.candidates.iter().any(|it| it.config == stored.config);
            self.stored_for(job).filter(has_run).inspect(|stored| self.drop_winner(&stored.winner));
            return Err(job.report.nothing_worked());
        };
        job.report.best = winner;
        let entry =
            Entry { is_complete, budget_ms: controls.budget_ms.filter(|_| !is_complete), ..self.new_entry(job) };
        self.remember(job, entry);
        Ok(())
    }

    fn pick_unmeasured(&self, job: &mut Job) -> Result<()> {
        job.rule_out_idle_candidates();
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

    /// An entry for the job's report. If its winner has won before, the texts that were verified then still count.
    fn new_entry(&self, Job { report, key, .. }: &Job) -> Entry {
        let winners = self.state.winners.borrow();
        let winner = report.results[report.best].config.clone();
        let is_measured = report.source == Source::Measured;
        let earlier = winners.get(&report.name, key);
        let earlier = earlier.filter(|it| it.entry.winner == winner && it.is_measured == is_measured);
        Entry {
            device: winners.device().into(),
            name: report.name.clone(),
            key: key.clone(),
            winner,
            kernels: earlier.as_ref().map(|it| it.entry.kernels.clone()).unwrap_or_default(),
            statements: earlier.and_then(|it| it.entry.statements.clone()),
            is_complete: true,
            budget_ms: None,
            results: report.results.clone(),
        }
    }

    /// Stores the entry, with the texts of the job's best candidate as verified.
    fn remember(&self, Job { report, candidates, .. }: &Job, mut entry: Entry) {
        for best in candidates.iter().filter(|candidate| candidate.config == report.best) {
            entry.add_texts(report.author, &best.kernels);
        }
        let winner = self.state.winners.borrow_mut().insert(entry, report.source == Source::Measured);
        winner.note_user(User { author: report.author, config: report.best, is_ready: true });
        self.runtime.ask(Chore::StoreTuning);
    }
}
