//! What the tuner needs to know about a piece of work that has several configurations.

use crate::data::Slice;
use crate::error::{Error, Result};
use crate::fail;

const MAX_CONFIGS: u64 = 4096;

/// A tunable together with the arguments of one call.
pub trait Tunable {
    fn name(&self) -> &str;
    fn author(&self) -> Author;
    /// Calls with equal keys share a winner. `Tuner::run` asks only if some winner has this tunable's name.
    fn key(&self) -> Result<String>;
    fn config_count(&self) -> usize;
    /// JSON that tells the configuration from the others. It is how a stored winner is found again.
    fn describe(&self, config: usize) -> String;
    /// The configuration that is tried first when no winner is known. It is also the reference for results.
    fn preferred(&self) -> usize {
        0
    }
    /// Lets a built-in spare the search configurations that cannot win for this key on this device.
    fn is_promising(&self, _config: usize) -> bool {
        true
    }
    /// Records the configuration's work. An error says that it does not suit this call or this device.
    fn run(&self, config: usize) -> Result<()>;
    /// The buffers within what the last `run` returned.
    fn returned(&self, _reach: Reach) -> Result<Vec<Slice>> {
        Ok(Vec::new())
    }
    fn tolerance(&self) -> Tolerance;
    /// Whether a built-in runs some of the app's WGSL.
    fn has_snippet(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// A built-in is tuned on seeded data, since the app's may be too plain to show a fault.
    Builtin,
    /// The app's tunables are numbered, because two of them may share a name and differ in their kernels.
    App(u64),
}

/// How far to look for buffers in a returned value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Through fields and the items of collections, which runs none of the app's code.
    Fields,
    /// Through getters as well.
    Getters,
}

/// How far a configuration's results may be from the reference's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Exact for integers, tight for floats.
    Default,
    Relative(f64),
    Unchecked,
}

pub fn check_config_count(count: u64) -> Result<()> {
    match count {
        0 => fail!(InvalidArgument, "configs: expected at least one configuration"),
        1..=MAX_CONFIGS => Ok(()),
        _ => Err(Error::limit("the number of configurations", count, "for one tunable", MAX_CONFIGS)),
    }
}

/// Rounds up to a power of two, so that sizes which are alike share a key.
pub fn bucket(n: u64) -> u64 {
    n.checked_next_power_of_two().unwrap_or(n)
}

/// The preferred configuration, then the others.
pub(super) fn default_order(call: &dyn Tunable) -> impl Iterator<Item = usize> + use<> {
    let preferred = call.preferred();
    [preferred].into_iter().chain((0..call.config_count()).filter(move |&config| config != preferred))
}
