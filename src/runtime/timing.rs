//! Measuring work: the app's traces, and the tuner's timed batches.

use super::Runtime;
use crate::backend::{Interval, Urgency};
use crate::cause::{Cause, Task, outcome_of};
use crate::error::Result;
use crate::stream::TraceEntry;
use std::rc::Rc;

/// How long a batch of the tuner's took, in milliseconds.
pub struct Timed {
    pub wall: f64,
    pub on_gpu: Option<f64>,
}

impl Runtime {
    pub fn begin_trace(&self) -> Result<u32> {
        Ok(self.alive()?.stream.begin_trace())
    }

    pub fn end_trace(&self, id: u32) -> Task<Vec<Rc<TraceEntry>>> {
        self.state().stream.end_trace(id)
    }

    pub fn now(&self) -> f64 {
        self.state().stream.backend().now()
    }

    /// Submits `body`'s work as a batch of its own, apart from the app's traces and its `sync`.
    pub fn privately<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<(T, Task<Result<Timed>>)> {
        self.alive()?.stream.begin_private();
        let result = body();
        let timed = self.end_private();
        Ok((result?, timed))
    }

    fn end_private(&self) -> Task<Result<Timed>> {
        let state = &mut *self.state();
        let stream = &mut state.stream;
        let start = stream.backend().now();
        let (work, finished) = (stream.end_private(), stream.finished(Urgency::Now));
        let (runtime, epoch) = (self.clone(), state.epoch);
        Box::pin(async move {
            finished.await;
            let wall = runtime.now() - start;
            let mut on_gpu = None;
            for intervals in work.timings {
                let intervals: Vec<Interval> = intervals.await;
                if let (Some((start, _)), Some((_, end))) = (intervals.first(), intervals.last()) {
                    *on_gpu.get_or_insert(0.0) += end - start;
                }
            }
            let outcome = outcome_of(Cause::join(work.outcomes.iter())).await;
            runtime.check_epoch(epoch)?;
            outcome.map(|()| Timed { wall, on_gpu })
        })
    }
}
