//! Timing batches of a candidate's repetitions, by the GPU's timestamps or else by the wall clock.

use super::candidate::Candidate;
use super::race::{Runner, gpu_ms};
use super::workbench::Workbench;
use crate::cause::Task;
use crate::error::Result;
use crate::runtime::{Runtime, Timed};

pub struct Stopwatch {
    runtime: Runtime,
    /// What a wait costs on the wall clock when there is no work.
    idle_wait_ms: f64,
    /// Whether the last batch came with timestamps. A device that has the feature may still give none, as when it
    /// has run out of query sets.
    has_timestamps: bool,
}

impl Stopwatch {
    pub async fn new(runtime: &Runtime) -> Result<Stopwatch> {
        let mut idle_wait_ms = f64::INFINITY;
        for _ in 0..3 {
            idle_wait_ms = idle_wait_ms.min(runtime.privately(|| Ok(()))?.1.await?.wall);
        }
        let has_timestamps = runtime.properties().has("timestamp-query");
        Ok(Stopwatch { runtime: runtime.clone(), idle_wait_ms, has_timestamps })
    }

    /// Times batches until one is long enough to count, unless the batch that was timed `already` is.
    pub async fn sample(
        &mut self,
        bench: &Workbench,
        candidate: &Candidate,
        runner: &mut Runner,
        already: Option<&Timed>,
    ) -> Result<()> {
        let mut counts = already.is_some_and(|timed| runner.take_sample(timed, self.idle_wait_ms));
        while !counts {
            let expected_timestamps = self.has_timestamps;
            let timed = self.start(bench, candidate, runner.repetitions).await?.await?;
            self.has_timestamps = timed.on_gpu.is_some();
            // If timestamps were expected in vain, the wall clock has counted the restoring of the inputs as well.
            let is_sound = self.has_timestamps || !expected_timestamps;
            counts = is_sound && runner.take_sample(&timed, self.idle_wait_ms);
        }
        Ok(())
    }

    /// Times one batch of each runner, and queues each before the last has ended, because a GPU lowers its clock when
    /// it idles. That needs timestamps. The GPU also idles during compilation, so the first round sets `warms_up`.
    pub async fn time_back_to_back(
        &self,
        bench: &Workbench,
        candidates: &[Candidate],
        runners: &[Runner],
        warms_up: bool,
    ) -> Result<Vec<Option<Timed>>> {
        if !self.has_timestamps || self.runtime.properties().is_software {
            return Ok(runners.iter().map(|_| None).collect());
        }
        let warm_up = if warms_up { runners[0].batches_to_warm_up() } else { 0 };
        let (mut times, mut under_way) = (Vec::new(), None);
        for runner in std::iter::repeat_n(&runners[0], warm_up).chain(runners) {
            let next = self.start(bench, &candidates[runner.candidate], runner.repetitions).await?;
            if let Some(last) = under_way.replace(next) {
                times.push(last.await?);
            }
        }
        if let Some(last) = under_way {
            times.push(last.await?);
        }
        // The wall clock is of no use here, because it has counted the batch before as well.
        Ok(times.into_iter().skip(warm_up).map(|timed| gpu_ms(&timed).and(Some(timed))).collect())
    }

    /// Resolves once the batch is submitted, with the task that waits for it.
    async fn start(&self, bench: &Workbench, candidate: &Candidate, repetitions: u64) -> Result<Task<Result<Timed>>> {
        let (inputs, restored) = self.runtime.privately(|| bench.fresh_inputs())?;
        // A batch's timestamps leave out the restoring of the inputs before it. The wall clock would not.
        if !self.has_timestamps {
            restored.await?;
        }
        let repeat = || (0..repetitions).try_for_each(|_| bench.replay(&candidate.ops.list, &inputs, &[]).map(drop));
        Ok(self.runtime.privately(repeat)?.1)
    }
}
