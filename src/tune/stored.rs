//! A job's stored winner: looking it up, and replacing it with what the job has found.

use super::Tuner;
use super::format::Entry;
use super::job::Job;
use super::report::{Outcome, Report, Source, Status};
use super::winners::{User, Winner};
use crate::stream::Chore;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An entry from 0.1.0 does not say what budget cut it short. It is credited with this much for each configuration
/// that had its turn, so that an app which asks again with the same budget is not made to measure.
const ASSUMED_MS_FOR_TURN: f64 = 1000.0;

/// A measured winner that is one of a job's configurations.
pub struct Stored {
    pub winner: Rc<Winner>,
    pub config: usize,
    pub user: Option<User>,
    /// What the entry says about each of the job's configurations, if anything.
    pub results: Vec<Option<Outcome>>,
}

impl Stored {
    /// Whether a search with this budget would get to configurations that the stored one did not.
    pub fn leaves_more_for(&self, budget_ms: Option<f64>) -> bool {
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
            if let Some(stored) = stored {
                result.clone_from(stored);
            }
        }
        (report.best, report.source) = (self.config, Source::Cache);
    }
}

impl Tuner {
    pub(super) fn stored_for(&self, Job { report, key, .. }: &Job) -> Option<Stored> {
        let winner = self.state.winners.borrow().get(&report.name, key).filter(|winner| winner.is_measured)?;
        let stored: FxHashMap<&str, &Outcome> = winner.entry.results.iter().map(|it| (&*it.config, it)).collect();
        let results = report.results.iter().map(|ours| stored.get(&*ours.config).copied().cloned()).collect();
        let (config, user) = (report.place_of(&winner.entry.winner)?, winner.user(report.author));
        Some(Stored { winner, config, user, results })
    }

    /// An entry for the job's report. If its winner has won before, the texts that were verified then still count.
    pub(super) fn new_entry(&self, Job { report, key, .. }: &Job) -> Entry {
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
    pub(super) fn remember(&self, Job { report, candidates, .. }: &Job, mut entry: Entry) {
        for best in candidates.iter().filter(|candidate| candidate.config == report.best) {
            entry.add_texts(report.author, &best.kernels);
        }
        let winner = self.state.winners.borrow_mut().insert(entry, report.source == Source::Measured);
        winner.note_user(User { author: report.author, config: report.best, is_ready: true });
        self.runtime.ask(Chore::StoreTuning);
    }
}
