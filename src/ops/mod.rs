//! Built-in operations. They are clients of the runtime and the tuner, as an app's own kernels are, and reach both
//! through `Context`. Each is a folder here, and a row of `table`.

mod context;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod layout_test;
mod preprocessor;
mod primitive;
mod tuned;

pub mod compact;
pub mod elementwise;
pub mod fft;
pub mod gemm;
pub mod histogram;
pub mod random;
pub mod reduce;
pub mod scan;
pub mod snippet;
pub mod sort;
pub mod top_k;
pub mod transpose;

pub use context::Context;

use crate::data::Slice;
use crate::error::{Error, Result};
use crate::fail;
use crate::tune::Tuner;
use serde::de::value::UnitDeserializer;
use serde::{Deserialize, Deserializer};
use smallvec::SmallVec;

/// The buffers that a built-in returns, whether it made them or was given them.
pub type Results = SmallVec<[Slice; 2]>;

/// The arguments of one call of a built-in, in the order of its method in the public API.
pub trait Builtin {
    const NAME: &'static str;

    /// The option `label`.
    fn label(&self) -> Option<&str>;

    /// Checks the arguments and records the work. Buffers that it makes and does not return are disposed.
    fn run(self, context: &Context) -> Result<Results>;

    /// The configurations that tuning chooses from, as JSON.
    fn configs() -> Vec<String> {
        Vec::new()
    }
}

fn table<'de, D: Deserializer<'de, Error = Error>>() -> [Row<D>; 12] {
    [
        Row::of::<elementwise::Elementwise>(),
        Row::of::<gemm::Gemm>(),
        Row::of::<reduce::Reduce>(),
        Row::of::<scan::Scan>(),
        Row::of::<sort::Sort>(),
        Row::of::<sort::Argsort>(),
        Row::of::<top_k::TopK>(),
        Row::of::<compact::Compact>(),
        Row::of::<histogram::Histogram>(),
        Row::of::<random::Random>(),
        Row::of::<transpose::Transpose>(),
        Row::of::<fft::Fft>(),
    ]
}

/// A built-in whose arguments come from a `D`.
struct Row<D> {
    name: &'static str,
    call: fn(&Tuner, D) -> Result<Results>,
    configs: fn() -> Vec<String>,
}

impl<'de, D: Deserializer<'de, Error = Error>> Row<D> {
    fn of<B: Builtin + Deserialize<'de>>() -> Row<D> {
        let call =
            |tuner: &Tuner, arguments| Context::run(tuner, B::deserialize(arguments)).map_err(|it| it.within(B::NAME));
        Row { name: B::NAME, call, configs: B::configs }
    }
}

/// Runs a built-in by its name.
pub fn call<'de>(tuner: &Tuner, name: &str, arguments: impl Deserializer<'de, Error = Error>) -> Result<Results> {
    match table().into_iter().find(|row| row.name == name) {
        Some(row) => (row.call)(tuner, arguments),
        None => fail!(InvalidArgument, "there is no built-in \"{name}\""),
    }
}

/// Runs a built-in on arguments that are already typed.
pub fn run<B: Builtin>(tuner: &Tuner, builtin: B) -> Result<Results> {
    Context::run(tuner, Ok(builtin)).map_err(|error| error.within(B::NAME))
}

/// A built-in's configurations, as JSON.
pub fn configs(name: &str) -> Vec<String> {
    let row = table::<UnitDeserializer<Error>>().into_iter().find(|row| row.name == name);
    row.map(|row| (row.configs)()).unwrap_or_default()
}
