//! The search: compile, verify, time in rounds, remember. Every step waits for the GPU, so a page stays responsive.

use super::job::{Candidate, Job};
use super::race::{self, Runner};
use super::report::{Report, Status, nothing_worked};
use super::winners::{Entry, fingerprints};
use super::workbench::Workbench;
use super::{Tunable, Tuner};
use crate::cause::{Cause, Task};
use crate::collect::Collect;
use crate::data::Value;
use crate::error::{Code, Result};
use crate::runtime::Timed;
use crate::stream::Chore;
use std::rc::Rc;

/// How many configurations compile ahead of the one being verified. A budget that ends early wastes no more.
const COMPILING_AHEAD: usize = 16;

/// Told the report so far and how many configurations are done. An error ends the search.
pub type Progress = dyn Fn(&Report, usize) -> Result<()>;

#[derive(Clone)]
pub struct Controls {
    pub budget_ms: Option<f64>,
    pub force: bool,
    pub progress: Rc<Progress>,
}

impl Controls {
    pub fn parse(options: &Value, progress: Rc<Progress>) -> Result<Controls> {
        options.allow_only(&["budgetMs", "force", "signal", "onProgress", "onResults"])?;
        let budget = |value: &Value| match value.number() {
            Ok(ms) if ms >= 0.0 => Ok(ms),
            _ => Err(value.mismatch("a non-negative number")),
        };
        let (budget_ms, force) = (options.optional("budgetMs", budget)?, options.optional("force", Value::flag)?);
        Ok(Controls { budget_ms, force: force == Some(true), progress })
    }
}

impl Tuner {
    pub fn tune(&self, call: &dyn Tunable, controls: Controls) -> Result<Task<Result<Report>>> {
        self.runtime.check_not_recording("tune")?;
        Ok(self.search(self.prepare(call, controls.force)?, controls))
    }

    pub(super) fn search(&self, mut job: Job, controls: Controls) -> Task<Result<Report>> {
        let (turn, ends_when_dropped) = Cause::pending();
        let (tuner, earlier) = (self.clone(), self.state.last_search.replace(Some(turn)));
        Box::pin(async move {
            let _ends_when_dropped = ends_when_dropped;
            if let Some(earlier) = earlier {
                earlier.outcome().await.ok();
            }
            tuner.runtime.check_epoch(job.epoch)?;
            if controls.force || !tuner.recall(&mut job, controls.budget_ms.is_some()).await? {
                Search { tuner: &tuner, job: &mut job, controls: &controls, deadline: f64::INFINITY }.run().await?;
            }
            (controls.progress)(&job.report, job.report.results.len())?;
            Ok(job.report)
        })
    }

    /// Looks at the stored entry, if its search covered every configuration of the job.
    fn with_entry<T>(&self, job: &Job, look: impl FnOnce(&mut Entry, usize) -> T) -> Option<T> {
        let winners = &mut *self.state.winners.borrow_mut();
        let entry = winners.get(&job.report.name, &job.key).filter(|entry| entry.is_measured)?;
        let results = &job.report.results;
        let is_covered = results.iter().all(|ours| entry.results.iter().any(|stored| stored.config == ours.config));
        let winner = results.iter().position(|result| result.config == entry.winner).filter(|_| is_covered)?;
        Some(look(entry, winner))
    }

    pub(super) fn is_settled(&self, job: &Job) -> bool {
        self.with_entry(job, |entry, _| entry.is_complete && entry.confirmed_for.contains(&job.report.author))
            == Some(true)
    }

    /// Fills the report from the stored entry, if that still holds. A search that a budget cut short answers only
    /// another that has a budget.
    async fn recall(&self, job: &mut Job, has_budget: bool) -> Result<bool> {
        if !self.is_settled(job) {
            let still_applies = |entry: &mut Entry, winner| {
                let candidate = job.candidates.iter().find(|candidate| candidate.config == winner)?;
                ((entry.is_complete || has_budget) && entry.was_measured_with(&candidate.kernels)).then_some(candidate)
            };
            let Some(candidate) = self.with_entry(job, still_applies).flatten() else { return Ok(false) };
            let compiled = self.compiled(candidate).await;
            self.runtime.check_epoch(job.epoch)?;
            if compiled.is_err() {
                return Ok(false);
            }
        }
        let author = job.report.author;
        let stored = self.with_entry(job, |entry, winner| {
            entry.confirm(author);
            entry.place = winner;
            (winner, entry.results.clone())
        });
        let Some((winner, stored)) = stored else { return Ok(false) };
        for result in &mut job.report.results {
            if let Some(same) = stored.iter().find(|stored| stored.config == result.config) {
                *result = same.clone();
            }
        }
        (job.report.best, job.report.source) = (winner, "cache");
        Ok(true)
    }

    fn start_compiling(&self, candidate: &Candidate) -> Result<Vec<Cause>> {
        candidate.kernels.iter().map(|used| self.runtime.start_compiling(&used.kernel, used.variant)).try_collect_vec()
    }

    async fn compiled(&self, candidate: &Candidate) -> Result<()> {
        for compilation in self.start_compiling(candidate)? {
            compilation.outcome().await?;
        }
        Ok(())
    }
}

struct Search<'a> {
    tuner: &'a Tuner,
    job: &'a mut Job,
    controls: &'a Controls,
    deadline: f64,
}

impl Search<'_> {
    async fn run(mut self) -> Result<()> {
        let is_dry = self.tuner.runtime.properties().is_dry;
        self.deadline = self.tuner.runtime.now() + self.controls.budget_ms.unwrap_or(f64::INFINITY);
        // One that writes nothing would be the fastest, and as the reference would condemn the rest.
        if self.job.candidates.iter().any(Candidate::writes) {
            for idle in self.job.candidates.extract_if(.., |it| !it.writes() && it.returned.is_empty()) {
                self.job.report.results[idle.config].set(Status::WrongResult, "it writes nothing");
            }
        }
        let (winner, is_complete) = if is_dry { (self.accept_all(), true) } else { self.measure().await? };

        let Job { report, key, candidates, .. } = self.job;
        let Some(winner) = winner.map(|winner| &candidates[winner]) else {
            self.tuner.state.winners.borrow_mut().remove(&report.name, key);
            let reasons = report.results.iter().map(|it| (&*it.config, it.reason.as_deref().unwrap_or("skipped")));
            return Err(nothing_worked(&report.name, reasons));
        };
        (report.best, report.source) = (winner.config, if is_dry { "unmeasured" } else { "measured" });
        self.tuner.state.winners.borrow_mut().insert(Entry {
            name: report.name.clone(),
            key: key.clone(),
            winner: report.results[winner.config].config.clone(),
            kernels: fingerprints(&winner.kernels),
            results: report.results.clone(),
            is_complete,
            is_measured: !is_dry,
            confirmed_for: vec![report.author],
            place: winner.config,
            age: 0,
        });
        self.tuner.runtime.ask(Chore::StoreTuning);
        Ok(())
    }

    fn accept_all(&mut self) -> Option<usize> {
        self.job.candidates.iter().for_each(|it| self.job.report.results[it.config].set(Status::Ok, ""));
        (!self.job.candidates.is_empty()).then_some(0)
    }

    /// Gives the winning candidate, and whether every candidate had its turn.
    async fn measure(&mut self) -> Result<(Option<usize>, bool)> {
        self.compile_ahead(0)?;
        let mut bench = Workbench::new(&self.tuner.runtime, self.job).await?;
        let idle_wait_ms = self.idle_wait_ms().await?;
        let count = self.job.candidates.len();
        let (mut runners, mut is_complete) = (Vec::new(), true);
        for index in 0..count {
            let config = self.job.candidates[index].config;
            if !runners.is_empty() && self.is_out_of_time() {
                is_complete = false;
                self.job.report.results[config].set(Status::Skipped, "the budget ran out");
                continue;
            }
            self.compile_ahead(index)?;
            match self.qualify(&mut bench, index, idle_wait_ms).await {
                Ok(Some(runner)) => runners.push(runner),
                Ok(None) => {}
                Err(error) if error.code() == Code::DeviceLost => return Err(error),
                Err(error) => self.job.report.results[config].set(Status::Failed, error.message()),
            }
            self.report_progress(count - index - 1)?;
        }
        for (round, margin) in race::MARGINS.into_iter().enumerate() {
            race::drop_losers(&mut runners, margin);
            if runners.len() < 2 || self.is_out_of_time() {
                break;
            }
            self.run_round(&bench, &mut runners, round == 0, idle_wait_ms).await?;
        }
        Ok((race::leader(&runners).map(|runner| runner.candidate), is_complete))
    }

    fn is_out_of_time(&self) -> bool {
        self.tuner.runtime.now() >= self.deadline
    }

    fn compile_ahead(&self, first: usize) -> Result<()> {
        // A software GPU runs on the cores that compile, so compiling ahead would only spoil its times.
        let count = if self.tuner.runtime.properties().is_software { 1 } else { COMPILING_AHEAD };
        let mut ahead = self.job.candidates[first..].iter().take(count);
        ahead.try_for_each(|candidate| self.tuner.start_compiling(candidate).map(drop))
    }

    /// The search as a whole is one step more, so that only its end reports all done.
    fn report_progress(&self, waiting: usize) -> Result<()> {
        self.tuner.runtime.check_epoch(self.job.epoch)?;
        (self.controls.progress)(&self.job.report, self.job.report.results.len() - waiting.max(1))
    }

    /// What a wait costs on the wall clock when there is no work.
    async fn idle_wait_ms(&self) -> Result<f64> {
        let mut least = f64::INFINITY;
        for _ in 0..3 {
            least = least.min(self.tuner.runtime.privately(|| Ok(()))?.1.await?.wall);
        }
        Ok(least)
    }

    /// Compiles, verifies and takes a first time.
    async fn qualify(&mut self, bench: &mut Workbench, index: usize, idle_wait_ms: f64) -> Result<Option<Runner>> {
        let candidate = &self.job.candidates[index];
        self.tuner.compiled(candidate).await?;
        self.tuner.runtime.check_epoch(self.job.epoch)?;
        if let Some(difference) = bench.verify(candidate).await? {
            self.job.report.results[candidate.config].set(Status::WrongResult, &difference);
            return Ok(None);
        }
        let mut runner = Runner::new(index, candidate.launches.max(candidate.ops.list.len() as u64 / 2));
        self.sample(bench, &mut runner, None, idle_wait_ms).await?;
        Ok(Some(runner))
    }

    /// A GPU lowers its clock when it idles, as it does during compilation and between two waits. So the first round
    /// begins with a warm-up, and where timestamps allow it each batch is queued before the last has ended.
    async fn run_round(
        &mut self,
        bench: &Workbench,
        runners: &mut [Runner],
        is_first: bool,
        idle_wait_ms: f64,
    ) -> Result<()> {
        let device = self.tuner.runtime.properties();
        let overlaps = device.has("timestamp-query") && !device.is_software;
        let warm_up = if is_first && overlaps { runners[0].batches_to_warm_up() } else { 0 };
        let (mut times, mut under_way) = (Vec::new(), None);
        for turn in 0..if overlaps { warm_up + runners.len() } else { 0 } {
            let runner = &runners[turn.saturating_sub(warm_up)];
            let next = bench.start_timing(&self.job.candidates[runner.candidate], runner.repetitions).await?;
            if let Some(last) = under_way.replace(next) {
                times.push(last.await?);
            }
        }
        if let Some(last) = under_way {
            times.push(last.await?);
        }
        for (place, runner) in runners.iter_mut().enumerate() {
            // The wall clock of an overlapped batch includes the one before it.
            let timed = times.get(warm_up + place).filter(|timed| race::gpu_ms(timed).is_some());
            self.sample(bench, runner, timed, idle_wait_ms).await?;
            self.report_progress(0)?;
        }
        race::end_round(runners);
        Ok(())
    }

    /// Times batches until one is long enough to count, unless `taken` is.
    async fn sample(
        &mut self,
        bench: &Workbench,
        runner: &mut Runner,
        taken: Option<&Timed>,
        idle_wait_ms: f64,
    ) -> Result<()> {
        let candidate = &self.job.candidates[runner.candidate];
        let mut counts = taken.is_some_and(|timed| runner.take_sample(timed, idle_wait_ms));
        while !counts {
            counts = runner.take_sample(&bench.start_timing(candidate, runner.repetitions).await?.await?, idle_wait_ms);
        }
        let result = &mut self.job.report.results[candidate.config];
        result.set(Status::Ok, "");
        result.ms = Some(runner.ms());
        Ok(())
    }
}
