//! Work that is submitted and has not been seen to end, and the waits for it.

use super::{FlushCause, Stream};
use crate::backend::{Progress, Urgency};
use crate::cause::Task;
use std::rc::Rc;

#[derive(Default)]
pub struct InFlight {
    progress: Rc<Progress>,
    /// The app's data that has been uploaded since the last submit.
    pub unsubmitted_bytes: u64,
    /// Resolves when the work from before the latest `throttle` has ended.
    throttled: Option<Task<()>>,
}

impl Stream {
    pub fn progress(&self) -> &Progress {
        &self.in_flight.progress
    }

    pub(super) fn count_in_flight(&mut self, cause: FlushCause) {
        self.in_flight.progress.count_submit(std::mem::take(&mut self.in_flight.unsubmitted_bytes));
        // A read and a `sync` wait for the GPU themselves, and the backend need not ask a second time.
        if !matches!(cause, FlushCause::Read | FlushCause::Sync) {
            self.follow_progress();
        }
    }

    pub fn follow_progress(&mut self) {
        self.backend.follow(&self.in_flight.progress);
    }

    /// `wait` ends no sooner than the work submitted so far, so its end counts that work as finished.
    pub(super) fn noting_progress<T: 'static>(&self, wait: Task<T>) -> Task<T> {
        let (progress, mark) = (Rc::downgrade(&self.in_flight.progress), self.progress().submitted());
        Box::pin(async move {
            let result = wait.await;
            if let Some(progress) = progress.upgrade() {
                progress.reach(mark);
            }
            result
        })
    }

    /// Resolves when the work submitted so far has ended.
    pub fn finished(&mut self, urgency: Urgency) -> Task<()> {
        // A wait in the background is not polled until the next `throttle`, which may never come. So it cannot be
        // relied on to report progress.
        if urgency == Urgency::Now {
            self.progress().note_wait();
        }
        let finished = self.backend.finished(urgency);
        self.noting_progress(finished)
    }

    /// Submits, and gives the wait for the work from before the previous call, if there was one.
    pub fn throttle(&mut self) -> Option<Task<()>> {
        self.submit(FlushCause::Flush);
        let finished = self.finished(Urgency::Background);
        self.in_flight.throttled.replace(finished)
    }
}
