//! A bound on callbacks within callbacks. Each level is a call from wasm into JS and back, on a stack of fixed size.

use super::Runtime;
use crate::error::{Error, Result};

const MAX_DEPTH: u64 = 64;

#[derive(Default)]
pub struct Nesting {
    depth: u64,
    /// Holds until the outermost call ends. Every level would otherwise try its other configurations, each as deep.
    has_overflowed: bool,
}

impl Runtime {
    pub(super) fn nested(&self, body: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        {
            let nesting = &mut self.state().nesting;
            nesting.has_overflowed = nesting.depth == MAX_DEPTH || (nesting.has_overflowed && nesting.depth > 0);
            if nesting.has_overflowed {
                let what = "the depth of tunables, rehearsals and stand-ins";
                return Err(Error::limit(what, MAX_DEPTH + 1, "on nesting", MAX_DEPTH));
            }
            nesting.depth += 1;
        }
        let outcome = body();
        self.state().nesting.depth -= 1;
        outcome
    }
}
