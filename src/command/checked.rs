//! A launch that has an outcome of its own, apart from that of its batch.

use crate::cause::Verdict;
use crate::error::Result;
use std::cell::Cell;
use std::rc::Rc;

pub struct CheckedLaunch {
    pub label: Rc<str>,
    verdict: Cell<Option<Verdict>>,
}

impl CheckedLaunch {
    pub fn new(label: &Rc<str>, verdict: Verdict) -> CheckedLaunch {
        CheckedLaunch { label: label.clone(), verdict: Cell::new(Some(verdict)) }
    }

    pub fn settle(&self, outcome: Result<()>) {
        if let Some(verdict) = self.verdict.take() {
            verdict.settle(outcome);
        }
    }
}

/// A launch that never ran has no faults. Its batch's outcome says why it did not run.
impl Drop for CheckedLaunch {
    fn drop(&mut self) {
        self.settle(Ok(()));
    }
}
