//! How far the GPU has been seen to get through what was submitted.

use std::cell::Cell;

/// A place in a device's work, as totals from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub submits: u64,
    pub uploaded_bytes: u64,
}

/// The stream counts the submits. Whoever learns that work has ended, the backend included, notes that here.
#[derive(Default)]
pub struct Progress {
    submitted: Cell<Mark>,
    finished: Cell<Mark>,
    /// How many of the submits a wait under way, or an earlier one, reports on.
    awaited_submits: Cell<u64>,
}

impl Progress {
    pub fn count_submit(&self, uploaded_bytes: u64) {
        let last = self.submitted.get();
        self.submitted.set(Mark { submits: last.submits + 1, uploaded_bytes: last.uploaded_bytes + uploaded_bytes });
    }

    /// The end of the work submitted so far.
    pub fn submitted(&self) -> Mark {
        self.submitted.get()
    }

    /// Notes that the work up to `mark` has ended. Such news may arrive in any order.
    pub fn reach(&self, mark: Mark) {
        if mark.submits > self.finished.get().submits {
            self.finished.set(mark);
        }
    }

    /// Notes that someone waits for all the work so far, and will call `reach`.
    pub fn note_wait(&self) {
        self.awaited_submits.set(self.submitted.get().submits);
    }

    /// Whether some work may end with nobody to see it.
    pub fn needs_following(&self) -> bool {
        self.submitted.get().submits > self.finished.get().submits.max(self.awaited_submits.get())
    }

    pub fn submits_in_flight(&self) -> u64 {
        self.submitted.get().submits - self.finished.get().submits
    }

    pub fn bytes_in_flight(&self) -> u64 {
        self.submitted.get().uploaded_bytes - self.finished.get().uploaded_bytes
    }
}
