//! What a built-in with several configurations tells the tuner.

use super::{Context, Results};
use crate::device::Properties;
use crate::error::Result;
use crate::tune::{Author, Tunable, bucket};

pub use crate::tune::Tolerance;

/// One call of a built-in, with its arguments checked and its results allocated.
pub trait Tuned {
    const NAME: &'static str;
    type Config: 'static;
    const CONFIGS: &'static [Self::Config];

    /// As JSON. Stored tuning finds its winner by this text, so it must not change while the configuration stays.
    fn describe(config: &Self::Config) -> String;

    /// Calls with equal keys share a winner. Keys are stored too, so their form must not change either.
    fn key(&self) -> String;

    /// The place of the configuration to use untuned. It is also the reference for results, so it must need no
    /// optional feature that could be faulty. If it does not fit the device, the others are tried in their order.
    fn preferred(&self, _device: &Properties) -> usize {
        0
    }

    /// Whether the configuration is worth measuring for this call.
    fn is_promising(&self, config: &Self::Config, device: &Properties) -> bool;

    /// Fails with "unsupported" or "limit" where the configuration does not suit the call or the device. Buffers made
    /// here are disposed afterwards, and nothing takes effect unless all of it does.
    fn launch(&self, context: &Context, config: &Self::Config) -> Result<()>;

    fn tolerance(&self) -> Tolerance {
        Tolerance::Default
    }

    /// Whether the launches run some of the app's WGSL.
    fn has_snippet(&self) -> bool {
        false
    }

    fn describe_all() -> Vec<String> {
        Self::CONFIGS.iter().map(Self::describe).collect()
    }
}

/// The text of a key: its parts, with spaces between them.
pub fn key(parts: &[KeyPart]) -> String {
    // Every call of a tuned built-in makes its key, and `format!` would take a fifth of that call's time.
    let mut key = String::with_capacity(48);
    for part in parts {
        match *part {
            KeyPart::Name(name) => key.push_str(name),
            KeyPart::Size(size) => key.push_str(itoa::Buffer::new().format(bucket(size))),
        }
        key.push(' ');
    }
    key.pop();
    key
}

pub enum KeyPart {
    Name(&'static str),
    /// It is rounded up to a power of two, so that sizes which are alike share a winner.
    Size(u64),
}

/// Presents a built-in's call to the tuner, which knows configurations only by their places.
pub struct Call<'a, T> {
    pub context: &'a Context<'a>,
    pub problem: &'a T,
}

impl<T: Tuned> Tunable for Call<'_, T> {
    fn name(&self) -> &str {
        T::NAME
    }

    fn author(&self) -> Author {
        Author::Builtin
    }

    fn key(&self) -> Result<String> {
        Ok(self.problem.key())
    }

    fn config_count(&self) -> usize {
        T::CONFIGS.len()
    }

    fn describe(&self, config: usize) -> String {
        T::describe(&T::CONFIGS[config])
    }

    fn preferred(&self) -> usize {
        self.problem.preferred(self.context.device())
    }

    fn is_promising(&self, config: usize) -> bool {
        self.problem.is_promising(&T::CONFIGS[config], self.context.device())
    }

    fn run(&self, config: usize) -> Result<()> {
        let launch = || self.problem.launch(self.context, &T::CONFIGS[config]).map(|()| Results::new());
        self.context.scope(launch).map(drop)
    }

    fn tolerance(&self) -> Tolerance {
        self.problem.tolerance()
    }

    fn has_snippet(&self) -> bool {
        self.problem.has_snippet()
    }
}
