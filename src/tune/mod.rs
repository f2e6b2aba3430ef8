//! Autotuning. A configuration's work is recorded once as a list of operations, and that list is committed, checked
//! or replayed on private memory. Built-ins and the app's tunables go through the same `Tunable`.

mod choose;
mod compare;
mod format;
mod job;
mod key;
mod race;
mod rehearse;
mod report;
mod search;
mod textures;
mod winners;
mod workbench;

pub use key::{bucket, default_key};
pub use rehearse::Rehearsed;
pub use report::Report;
pub use search::Controls;

use crate::cause::Cause;
use crate::data::{Slice, Value};
use crate::error::{Error, Result};
use crate::runtime::Runtime;
use std::cell::RefCell;
use std::rc::Rc;
use winners::Winners;

pub const MAX_CONFIGS: u64 = 4096;

/// A tunable together with the arguments of one call.
pub trait Tunable {
    fn name(&self) -> &str;
    fn author(&self) -> Author;
    /// Calls with equal keys share a winner.
    fn key(&self) -> &str;
    fn config_count(&self) -> usize;
    /// JSON that tells the configuration from the others. It is how a stored winner is found again.
    fn describe(&self, config: usize) -> String;
    /// Tried first when no winner is known, and the reference for results.
    fn preferred(&self) -> usize {
        0
    }
    /// Lets a built-in spare the search configurations that cannot win for this key on this device.
    fn is_promising(&self, _config: usize) -> bool {
        true
    }
    /// Records the configuration's work. An error says that it does not suit this call or this device.
    fn run(&self, config: usize) -> Result<()>;
    /// The only buffer that `run` changes, if it is known to be so.
    fn sole_output(&self) -> Option<Slice> {
        None
    }
    /// The buffers that the last `run` returned.
    fn returned(&self) -> Result<Vec<Slice>> {
        Ok(Vec::new())
    }
    fn tolerance(&self) -> Tolerance;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// Tuned on seeded data, since the app's may be too plain to show a fault.
    Builtin,
    /// Numbered, because two of the app's tunables may share a name and differ in their kernels.
    App(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Exact for integers, tight for floats.
    Default,
    Relative(f64),
    Unchecked,
}

impl Tolerance {
    pub fn parse(value: &Value) -> Result<Tolerance> {
        match value {
            Value::Nothing => Ok(Tolerance::Default),
            Value::Number(tolerance) if *tolerance >= 0.0 => Ok(Tolerance::Relative(*tolerance)),
            Value::Text(word) if &**word == "unchecked" => Ok(Tolerance::Unchecked),
            _ => Err(value.mismatch("a non-negative number or \"unchecked\"")),
        }
    }
}

pub fn check_config_count(count: u64) -> Result<()> {
    match count {
        0 => crate::fail!(InvalidArgument, "configs: expected at least one configuration"),
        1..=MAX_CONFIGS => Ok(()),
        _ => Err(Error::limit("the number of configurations", count, "for one tunable", MAX_CONFIGS)),
    }
}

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
    /// For each tuning rehearsal under way, what it has met.
    met: RefCell<Vec<rehearse::Met>>,
    forced: RefCell<Vec<(String, usize)>>,
}

impl Tuner {
    pub fn new(runtime: Runtime) -> Tuner {
        let tuner = Tuner { runtime, state: Rc::default() };
        tuner.follow_device();
        tuner
    }

    /// After the runtime has moved to a new device.
    pub fn follow_device(&self) {
        self.state.winners.borrow_mut().move_to(self.runtime.properties().identity());
    }

    /// Takes in an exported document. Damaged entries and those of other devices are passed over.
    pub fn import(&self, document: &Value) {
        self.state.winners.borrow_mut().import(document);
    }

    pub fn export(&self) -> Value {
        self.state.winners.borrow().export()
    }

    /// Answers `Chore::StoreTuning`: pairs of a key and a document of one entry, or nothing where it was dropped.
    pub fn take_changes(&self) -> Value {
        self.state.winners.borrow_mut().take_changes()
    }

    /// For tests and benchmarks: makes `run` use this configuration and no other.
    pub fn force(&self, name: &str, config: Option<usize>) {
        let mut forced = self.state.forced.borrow_mut();
        forced.retain(|(forced_name, _)| forced_name != name);
        if let Some(config) = config {
            forced.push((name.into(), config));
        }
    }
}
