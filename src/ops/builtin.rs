//! What every tuned built-in has in common.

use crate::collect::Collect;
use crate::device::Properties;
use crate::error::Result;
use crate::runtime::Runtime;
use crate::tune::{Author, Tolerance, Tunable, Tuner};

/// One call of a built-in, with its arguments checked and its output allocated.
pub trait Builtin {
    const NAME: &'static str;
    type Config: 'static;
    const CONFIGS: &'static [Self::Config];

    /// JSON. Stored tuning finds its winner by this text, so it must not change while the configuration stays.
    fn describe(config: &Self::Config) -> String;
    fn key(&self) -> String;
    /// The place of the configuration to use untuned. It is also the reference, so it needs no optional feature
    /// that could be faulty. If it does not fit, the others are tried in their order.
    fn preferred(&self, runtime: &Runtime) -> usize;
    fn is_promising(&self, config: &Self::Config, device: &Properties) -> bool;
    /// Fails with "unsupported" or "limit" where the configuration does not suit the call or the device. Buffers made
    /// here are disposed afterwards, and nothing takes effect unless all of it does.
    fn launch(&self, runtime: &Runtime, config: &Self::Config) -> Result<()>;
    fn tolerance(&self) -> Tolerance {
        Tolerance::Default
    }
}

pub fn describe_all<B: Builtin>() -> Vec<String> {
    B::CONFIGS.iter().map(B::describe).collect_vec()
}

pub fn run_tuned<B: Builtin>(tuner: &Tuner, builtin: &B) -> Result<()> {
    let (runtime, preferred) = (&tuner.runtime, builtin.preferred(&tuner.runtime));
    tuner.run(&Call { runtime, builtin, preferred }).map(drop)
}

struct Call<'a, B> {
    runtime: &'a Runtime,
    builtin: &'a B,
    preferred: usize,
}

impl<B: Builtin> Tunable for Call<'_, B> {
    fn name(&self) -> &str {
        B::NAME
    }

    fn author(&self) -> Author {
        Author::Builtin
    }

    fn key(&self) -> Result<String> {
        Ok(self.builtin.key())
    }

    fn config_count(&self) -> usize {
        B::CONFIGS.len()
    }

    fn describe(&self, config: usize) -> String {
        B::describe(&B::CONFIGS[config])
    }

    fn preferred(&self) -> usize {
        self.preferred
    }

    fn is_promising(&self, config: usize) -> bool {
        self.builtin.is_promising(&B::CONFIGS[config], &self.runtime.properties())
    }

    fn run(&self, config: usize) -> Result<()> {
        self.runtime.scope(&mut || self.builtin.launch(self.runtime, &B::CONFIGS[config]).map(|()| None)).map(drop)
    }

    fn tolerance(&self) -> Tolerance {
        self.builtin.tolerance()
    }
}
