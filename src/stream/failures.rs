//! Failures that nothing has reported yet, for `sync`.

use crate::cause::Cause;
use crate::error::Error;
use std::collections::VecDeque;

/// An app that never calls `sync` must not pile them up. The data still carries each one.
const MAX_UNREPORTED: usize = 256;

#[derive(Default)]
pub struct Failures {
    watched: VecDeque<Cause>,
    unreported: VecDeque<Error>,
}

impl Failures {
    pub fn watch(&mut self, cause: Cause) {
        self.gather();
        if !cause.succeeded() && !self.watched.back().is_some_and(|last| last.is(&cause)) {
            self.watched.push_back(cause);
        }
    }

    /// Moves the failures of the work that has settled, oldest first, into `unreported`.
    fn gather(&mut self) {
        while self.watched.front().is_some_and(|cause| !cause.is_pending()) {
            if let Some(failure) = self.watched.pop_front().and_then(|cause| cause.failure()) {
                self.unreported.retain(|known| !known.is_reported());
                if self.unreported.len() < MAX_UNREPORTED && !self.unreported.iter().any(|known| known.is(&failure)) {
                    self.unreported.push_back(failure);
                }
            }
        }
    }

    /// The work whose outcome is still to come.
    pub fn outstanding(&self) -> Vec<Cause> {
        self.watched.iter().cloned().collect()
    }

    pub fn report_first(&mut self) -> Option<Error> {
        self.gather();
        std::iter::from_fn(|| self.unreported.pop_front()).find(|failure| !failure.is_reported()).map(Error::reported)
    }
}
