//! A bound on callbacks within callbacks. Each level is a call from wasm into JS and back, on a stack of fixed size.

use super::Runtime;
use crate::error::{Error, Result};

const MAX_DEPTH: u64 = 64;

#[derive(Default)]
pub struct Nesting {
    depth: u64,
    /// Stays set until the outermost call ends. Otherwise the tunable at every level would try its other
    /// configurations, and each would recurse as deep again.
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
