//! Rehearsal: learn what a piece of code will need, and get that ready, without executing any of it.

use super::job::Job;
use super::texts::{Text, texts_of};
use super::{Author, Controls, Report, Tunable, Tuner};
use crate::cause::Task;
use crate::error::{Code, Result};
use crate::runtime::Purpose;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// Each job holds a copy of its inputs, so a tunable whose text differs at every call must not get a job for each.
const MOST_JOBS_FOR_KEY: usize = 8;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rehearsed {
    pub launches: u64,
    pub peak_bytes: u64,
    pub tuned: Vec<Report>,
}

/// The tunables that a rehearsal has met.
#[derive(Default)]
pub(super) struct Met {
    force: bool,
    /// The first call with each name and key.
    jobs: Vec<Job>,
    /// Later calls for which some configuration launches another text. The winner is verified for these too.
    variants: Vec<Job>,
    keys: FxHashMap<(String, String), MetKey>,
}

struct MetKey {
    author: Author,
    jobs: usize,
    /// Each configuration with each text that it launches in one of those jobs.
    texts: FxHashSet<(usize, Text)>,
}

impl Met {
    fn has_room_for(&self, id: &(String, String), author: Author) -> bool {
        self.keys.get(id).is_none_or(|met| met.author == author && met.jobs < MOST_JOBS_FOR_KEY)
    }

    fn is_news(&self, id: &(String, String), job: &Job) -> bool {
        self.keys.get(id).is_none_or(|met| texts_in(job).any(|text| !met.texts.contains(&text)))
    }

    fn add(&mut self, id: (String, String), job: Job) {
        let author = job.report.author;
        let met = self.keys.entry(id).or_insert_with(|| MetKey { author, jobs: 0, texts: FxHashSet::default() });
        met.texts.extend(texts_in(&job));
        met.jobs += 1;
        if met.jobs == 1 { &mut self.jobs } else { &mut self.variants }.push(job);
    }
}

fn texts_in(job: &Job) -> impl Iterator<Item = (usize, Text)> {
    job.candidates.iter().flat_map(|it| texts_of(job.report.author, &it.kernels).map(|text| (it.config, text)))
}

impl Tuner {
    pub fn rehearse(
        &self,
        body: &mut dyn FnMut() -> Result<()>,
        tuning: Option<Controls>,
    ) -> Result<Task<Result<Rehearsed>>> {
        let force = tuning.as_ref().is_some_and(|controls| controls.force);
        let purpose = if tuning.is_some() { Purpose::TuningRehearsal } else { Purpose::Rehearsal };
        self.state.met.borrow_mut().push(Met { force, ..Met::default() });
        let recording = self.runtime.record(purpose, body);
        let met = self.state.met.borrow_mut().pop().unwrap_or_default();
        let recording = recording?;

        let (mut needed, mut optional) = (Vec::new(), Vec::new());
        for used in recording.kernels() {
            if used.is_optional { &mut optional } else { &mut needed }.push((used.kernel.clone(), used.variant));
        }
        let (needed, optional) = (self.runtime.compile(&[], &needed)?, self.runtime.compile(&[], &optional)?);
        let (tuner, launches, peak_bytes) = (self.clone(), recording.launches(), recording.peak_bytes());
        Ok(Box::pin(async move {
            let tuned = match tuning {
                Some(controls) => tuner.tune_all(met, controls).await?,
                None => Vec::new(),
            };
            optional.await.ok();
            needed.await.map(|_| Rehearsed { launches, peak_bytes, tuned })
        }))
    }

    async fn tune_all(&self, Met { jobs, variants, .. }: Met, controls: Controls) -> Result<Vec<Report>> {
        let (start, count) = (self.runtime.now(), jobs.len());
        let mut tuned = Vec::new();
        for job in jobs {
            // Each search gets an even share of the time that is left. Its entry notes an even share of the whole
            // budget, which is the same from one run of the app to the next.
            let share = controls.budget_ms.map(|budget| budget / count as f64);
            let left = |budget: f64| (start + budget - self.runtime.now()) / (count - tuned.len()) as f64;
            let spare_ms = controls.budget_ms.zip(share).map_or(0.0, |(budget, share)| left(budget) - share);
            tuned.push(self.queue(job, Controls { budget_ms: share, ..controls.clone() }, spare_ms).await?);
        }
        for job in variants {
            match self.queue(job, Controls { budget_ms: Some(0.0), force: false, ..controls.clone() }, 0.0).await {
                // The key has its winner all the same, and these arguments go on getting the default.
                Err(error) if error.code() == Code::Tuning => {}
                outcome => drop(outcome?),
            }
        }
        Ok(tuned)
    }

    /// In a tuning rehearsal, takes down a job for the call, unless an earlier call has the same key and texts.
    pub(super) fn meet(&self, call: &dyn Tunable) -> Result<()> {
        let Some(force) = self.state.met.borrow().last().map(|met| met.force) else { return Ok(()) };
        if self.runtime.recording_purpose() != Some(Purpose::TuningRehearsal) {
            return Ok(());
        }
        let id = (call.name().to_string(), call.key()?);
        if !self.state.met.borrow().last().is_some_and(|met| met.has_room_for(&id, call.author())) {
            return Ok(());
        }
        let mut job = self.record_job(call, id.1.clone(), force)?;
        // Where no configuration works, the call itself is about to say why.
        let works = job.is_settled() || !job.candidates.is_empty();
        if works && self.state.met.borrow().last().is_some_and(|met| met.is_news(&id, &job)) {
            job.take_inputs(&self.runtime)?;
            if let Some(met) = self.state.met.borrow_mut().last_mut() {
                met.add(id, job);
            }
        }
        Ok(())
    }
}
