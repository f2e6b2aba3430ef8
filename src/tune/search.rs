//! The search: compile, verify, time in rounds, and check the fastest again. Every step waits for the GPU, so a page
//! stays responsive.

use super::job::Job;
use super::plan::OnProgress;
use super::race::{MARGINS, Race, Runner};
use super::report::Status;
use super::stopwatch::Stopwatch;
use super::stored::Stored;
use super::verify::{Objection, Verifier};
use super::workbench::Workbench;
use crate::error::{Code, Result};
use crate::runtime::Runtime;

/// How many configurations compile ahead of the one being verified. A budget that ends early wastes no more.
const COMPILING_AHEAD: usize = 16;
const OUT_OF_TIME: &str = "the budget ran out";

pub struct Finding {
    /// The number of the configuration that won.
    pub winner: usize,
    /// Every candidate had its turn.
    pub is_complete: bool,
}

pub struct Search<'a> {
    runtime: &'a Runtime,
    job: &'a mut Job,
    progress: &'a OnProgress,
    bench: Workbench,
    verifier: Verifier,
}

impl<'a> Search<'a> {
    pub async fn new(runtime: &'a Runtime, job: &'a mut Job, progress: &'a OnProgress) -> Result<Search<'a>> {
        job.rule_out_those_that_write_nothing();
        let bench = Workbench::new(runtime, job).await?;
        let verifier = Verifier::new(runtime, job.report.author, job.tolerance);
        Ok(Search { runtime, job, progress, bench, verifier })
    }

    /// Gives nothing if no candidate works. With an `earlier` search, this one takes over its verdicts, and spends its
    /// time on the candidates that have none.
    pub async fn find_fastest(mut self, earlier: Option<&Stored>, deadline: f64) -> Result<Option<Finding>> {
        let taken_over = earlier.map(|earlier| self.take_over(earlier)).unwrap_or_default();
        // To get anywhere, a resumed search needs the reference, the earlier winner and one candidate more.
        let least_turns = if earlier.is_some() { 3 } else { 1 };

        self.compile_ahead(0)?;
        let mut stopwatch = Stopwatch::new(self.runtime).await?;
        let (mut race, mut is_complete) = (Race::default(), true);
        let count = self.job.candidates.len();
        for index in 0..count {
            if index >= least_turns && !race.running.is_empty() && self.runtime.now() >= deadline {
                is_complete = false;
                self.rule_out(index, Status::Skipped, OUT_OF_TIME);
                continue;
            }
            self.compile_ahead(index)?;
            let entered = self.enter(index, &mut stopwatch, &mut race).await;
            self.passes(index, entered)?;
            self.report_progress(&race, count - index - 1)?;
        }

        for (round, margin) in MARGINS.into_iter().enumerate() {
            race.drop_losers(margin);
            if race.running.len() < 2 || self.runtime.now() >= deadline {
                break;
            }
            self.run_round(&mut stopwatch, &mut race, round == 0).await?;
        }

        for (index, _) in race.ranking() {
            let confirmed = self.verifier.confirm(&self.bench, &self.job.candidates, index).await;
            if self.passes(index, confirmed)? {
                let winner = self.job.candidates[index].config;
                is_complete &= !self.verifier.needs_other_data;
                is_complete &= earlier.is_none_or(|earlier| self.rescale(&taken_over, earlier, winner));
                return Ok(Some(Finding { winner, is_complete }));
            }
        }
        Ok(None)
    }

    /// Verifies one configuration against the reference, and times nothing. Gives that configuration if it is right,
    /// and otherwise the reference, if any candidate works.
    pub async fn verify_only(mut self, config: usize) -> Result<Option<usize>> {
        let mut best = None;
        for index in 0..self.job.candidates.len() {
            let current = self.job.candidates[index].config;
            if best.is_some() && current != config {
                self.rule_out(index, Status::Skipped, "only the stored winner was verified; `force` searches again");
                continue;
            }
            if self.verify(index).await? {
                best = Some(current);
            }
        }
        Ok(best)
    }

    /// Verifies every candidate, and times none. Gives the reference, if any candidate works.
    pub async fn verify_all(mut self) -> Result<Option<usize>> {
        let count = self.job.candidates.len();
        for index in 0..count {
            self.verify(index).await?;
            self.report_progress(&Race::default(), count - index - 1)?;
        }
        Ok(self.verifier.reference.map(|index| self.job.candidates[index].config))
    }

    /// Puts into the report whether the candidate is right, by all the checks that a winner gets.
    async fn verify(&mut self, index: usize) -> Result<bool> {
        let verified = match self.compile_and_check(index).await {
            Ok(None) => self.verifier.confirm(&self.bench, &self.job.candidates, index).await,
            objection => objection,
        };
        let is_right = self.passes(index, verified)?;
        if is_right {
            self.job.report.results[self.job.candidates[index].config].accept(None);
        }
        Ok(is_right)
    }

    /// Takes the candidates that `earlier` has judged out of the search, and returns their configurations. Its
    /// reference and its winner stay in, and go first.
    fn take_over(&mut self, earlier: &Stored) -> Vec<usize> {
        let Job { candidates, report, .. } = &mut *self.job;
        let verdict = |config: usize| earlier.results[config].as_ref().filter(|it| it.status != Status::Skipped);
        let may_work = |&config: &usize| verdict(config).is_none_or(|it| it.status == Status::Ok);
        let reference = candidates.iter().map(|it| it.config).find(may_work);
        let mut taken_over = Vec::new();
        candidates.retain(|it| {
            let is_needed = Some(it.config) == reference || it.config == earlier.config;
            let Some(verdict) = verdict(it.config).filter(|_| !is_needed) else { return true };
            report.results[it.config] = verdict.clone();
            taken_over.push(it.config);
            false
        });
        candidates.sort_by_key(|it| (Some(it.config) != reference, it.config != earlier.config));
        taken_over
    }

    /// Brings the times that were taken over to today's pace, by way of the earlier winner, which ran both times.
    /// Returns false if one of them cannot be placed behind `winner` like that, and so has to be measured again.
    fn rescale(&mut self, taken_over: &[usize], earlier: &Stored, winner: usize) -> bool {
        let results = &mut self.job.report.results;
        let then = earlier.results[earlier.config].as_ref().and_then(|result| result.ms);
        let (now, least) = (results[earlier.config].ms, results[winner].ms);
        let mut are_all_placed = true;
        for &config in taken_over {
            let result = &mut results[config];
            result.ms = result.ms.zip(then.zip(now)).map(|(ms, (then, now))| ms / then * now);
            if result.status == Status::Ok && !result.ms.is_some_and(|ms| ms.is_finite() && Some(ms) >= least) {
                result.rule_out(Status::Skipped, OUT_OF_TIME);
                are_all_placed = false;
            }
        }
        are_all_placed
    }

    fn compile_ahead(&self, first: usize) -> Result<()> {
        // A software GPU runs on the cores that compile, so compiling ahead would only spoil its times.
        let count = if self.runtime.properties().is_software { 1 } else { COMPILING_AHEAD };
        let mut ahead = self.job.candidates[first..].iter().take(count);
        ahead.try_for_each(|candidate| candidate.start_compiling(self.runtime).map(drop))
    }

    async fn compile_and_check(&mut self, index: usize) -> Result<Option<Objection>> {
        self.job.candidates[index].compile(self.runtime).await?;
        self.verifier.check(&self.bench, &self.job.candidates, index).await
    }

    /// Enters the candidate in the race with a first time, unless there is an objection to it.
    async fn enter(&mut self, index: usize, stopwatch: &mut Stopwatch, race: &mut Race) -> Result<Option<Objection>> {
        let objection = self.compile_and_check(index).await?;
        if objection.is_none() {
            let candidate = &self.job.candidates[index];
            let mut runner = Runner::new(index, candidate.cost_in_launches());
            stopwatch.sample(&self.bench, candidate, &mut runner, None).await?;
            race.enter(runner);
        }
        Ok(objection)
    }

    async fn run_round(&mut self, stopwatch: &mut Stopwatch, race: &mut Race, is_first: bool) -> Result<()> {
        let times = stopwatch.time_back_to_back(&self.bench, &self.job.candidates, &race.running, is_first).await?;
        for (runner, timed) in race.running.iter_mut().zip(times) {
            stopwatch.sample(&self.bench, &self.job.candidates[runner.candidate], runner, timed.as_ref()).await?;
            // This is also where the app's signal can end the search.
            (self.progress)(&self.job.report, self.job.report.results.len() - 1)?;
        }
        race.end_round();
        self.report_progress(race, 0)
    }

    /// Puts a step's objection or error into the report. Only the end of the device ends the search.
    fn passes(&mut self, index: usize, step: Result<Option<Objection>>) -> Result<bool> {
        self.runtime.check_epoch(self.job.epoch)?;
        match step {
            Ok(None) => return Ok(true),
            Ok(Some(Objection { status, reason })) => self.rule_out(index, status, &reason),
            Err(error) if error.code() == Code::DeviceLost => return Err(error),
            Err(error) => self.rule_out(index, Status::Failed, error.message()),
        }
        Ok(false)
    }

    fn rule_out(&mut self, index: usize, status: Status, reason: &str) {
        self.job.report.results[self.job.candidates[index].config].rule_out(status, reason);
    }

    /// Puts the race's times into the report, and tells the app. `waiting` candidates have not had their turn.
    fn report_progress(&mut self, race: &Race, waiting: usize) -> Result<()> {
        let Job { report, candidates, .. } = &mut *self.job;
        for (index, ms) in race.ranking() {
            report.results[candidates[index].config].accept(Some(ms));
        }
        // One step stays open, so that the app hears that all are done only when the search has ended.
        (self.progress)(report, report.results.len() - waiting.max(1))
    }
}
