//! Scopes: handles that end with a block of code.

use super::Runtime;
use crate::data::HandleId;
use crate::error::{Error, Result};
use smallvec::SmallVec;

/// Ends a runaway recursion before the JS stack does, which it could do in the middle of a call into the wasm.
const MAX_DEPTH: u64 = 1024;

#[derive(Default)]
pub struct Scopes {
    /// The handles made since the outermost scope began.
    made: Vec<HandleId>,
    /// Where each scope under way begins in `made`.
    starts: Vec<usize>,
}

impl Scopes {
    pub fn note(&mut self, handle: HandleId) {
        if !self.starts.is_empty() {
            self.made.push(handle);
        }
    }
}

impl Runtime {
    /// Refuses one more of the app's scopes. Those of built-ins need no check, because built-ins do not recurse.
    pub fn check_scope_depth(&self) -> Result<()> {
        let depth = self.state().scopes.starts.len() as u64 + 1;
        if depth > MAX_DEPTH {
            Err(Error::limit("the depth of scopes", depth, "on nesting", MAX_DEPTH))
        } else {
            Ok(())
        }
    }

    pub fn begin_scope(&self) {
        let scopes = &mut self.state().scopes;
        scopes.starts.push(scopes.made.len());
    }

    /// Disposes the scope's handles, but for `survivors`, which pass to the enclosing scope.
    pub fn end_scope(&self, survivors: &[HandleId]) {
        let mut state = self.state();
        let Some(start) = state.scopes.starts.pop() else { return };
        let mut survivors: SmallVec<[u64; 4]> = survivors.iter().map(|handle| handle.0).collect();
        survivors.sort_unstable();
        let mut kept = start;
        for place in start..state.scopes.made.len() {
            let id = state.scopes.made[place];
            if survivors.binary_search(&id.0).is_ok() {
                state.scopes.made[kept] = id;
                kept += 1;
            } else if state.memory.handle(id).is_some_and(|handle| !handle.is_kept) {
                state.dispose_handle(id);
            }
        }
        let Scopes { made, starts } = &mut state.scopes;
        made.truncate(if starts.is_empty() { 0 } else { kept });
    }

    pub fn keep(&self, id: HandleId) {
        if let Some(handle) = self.state().memory.handle_mut(id) {
            handle.is_kept = true;
        }
    }
}
