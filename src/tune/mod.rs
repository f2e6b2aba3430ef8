//! Autotuning. A configuration's work is recorded once as a list of operations, and that list is committed, checked
//! or replayed on private memory. Built-ins and the app's tunables go through the same `Tunable`.
//!
//! A call takes the short way, through `choose`. Tuning takes the long one:
//!
//! 1. `job` records every configuration as a `candidate`, and `inputs` copies what they work on.
//! 2. `plan` decides how much of the question the `stored` winner answers already.
//! 3. `search` has each candidate checked by `verify` and timed by `stopwatch`, both on the `workbench`, and `race`
//!    ranks them.
//! 4. `winners` keeps the result, in the shape of `format`, with the `texts` that were verified.

mod candidate;
mod choose;
mod compare;
mod counts;
mod format;
mod idle;
mod inputs;
mod job;
mod plan;
mod race;
mod rehearse;
mod report;
mod scratch_textures;
mod search;
mod seed;
mod stopwatch;
mod stored;
mod texts;
mod texture_uses;
mod tunable;
mod verify;
mod winners;
mod words;
mod workbench;

pub use format::Document;
pub use plan::{Controls, OnProgress};
pub use rehearse::Rehearsed;
pub use report::{Report, Status};
pub use tunable::{Author, Reach, Tolerance, Tunable, bucket, check_config_count};
pub use winners::Change;

use crate::cause::Cause;
use crate::runtime::Runtime;
use std::cell::RefCell;
use std::rc::Rc;
use winners::Winners;

/// A shared reference: clones are the same tuner.
#[derive(Clone)]
pub struct Tuner {
    pub runtime: Runtime,
    state: Rc<State>,
}

#[derive(Default)]
struct State {
    winners: RefCell<Winners>,
    /// Searches take turns, so that they neither disturb each other's times nor add up their memory.
    last_search: RefCell<Option<Cause>>,
    /// For each rehearsal under way, the tunables that it has met.
    met: RefCell<Vec<rehearse::Met>>,
    forced: RefCell<Vec<(String, usize)>>,
}

impl Tuner {
    pub fn new(runtime: Runtime) -> Tuner {
        let tuner = Tuner { runtime, state: Rc::default() };
        tuner.follow_device();
        tuner
    }

    /// Call this after the runtime has moved to a new device.
    pub fn follow_device(&self) {
        self.state.winners.borrow_mut().move_to(self.runtime.properties().identity());
    }

    /// Takes in an exported document. Damaged entries and those of other devices are passed over.
    pub fn import(&self, document: Document) {
        self.state.winners.borrow_mut().import(document);
    }

    pub fn export(&self) -> Document {
        self.state.winners.borrow().export()
    }

    /// Answers `Chore::StoreTuning` with what has changed since the last time.
    pub fn take_changes(&self) -> Vec<Change> {
        self.state.winners.borrow_mut().take_changes()
    }

    /// For tests and benchmarks: makes `run` use this configuration and no other.
    pub fn force(&self, name: &str, config: Option<usize>) {
        let mut forced = self.state.forced.borrow_mut();
        forced.retain(|(forced_name, _)| forced_name != name);
        forced.extend(config.map(|config| (name.into(), config)));
    }
}
