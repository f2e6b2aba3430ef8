//! Built-in operations. They are clients of the runtime and the tuner, as an app's own kernels are.

mod builtin;
mod elementwise;
mod gemm;
mod primitive;
mod reduce;
mod scan;
mod sort;
mod template;

use crate::data::{Slice, Value};
use crate::error::Result;
use crate::fail;
use crate::tune::Tuner;

/// Runs a built-in on the arguments of its method in the public API. Gives its result buffer, if it has one.
pub fn call(tuner: &Tuner, name: &str, [first, second, third]: [&Value; 3]) -> Result<Option<Slice>> {
    tuner.runtime.epoch()?;
    let result = tuner.runtime.scope(&mut || match name {
        "gemm" => gemm::gemm(tuner, first, second, third).map(Some),
        "elementwise" => elementwise::elementwise(&tuner.runtime, first, second, third).map(|()| None),
        "reduce" => reduce::reduce(tuner, first, second, third).map(Some),
        "scan" => scan::scan(tuner, first, second).map(Some),
        "sort" => sort::sort(tuner, first, second).map(Some),
        _ => fail!(InvalidArgument, "there is no such built-in"),
    });
    result.map_err(|error| error.within(format_args!("{name}")))
}

/// A built-in's configurations, as JSON.
pub fn configs(name: &str) -> Vec<String> {
    match name {
        "gemm" => builtin::describe_all::<gemm::Gemm>(),
        "reduce" => builtin::describe_all::<reduce::Reduce>(),
        "scan" => builtin::describe_all::<scan::Scan>(),
        "sort" => builtin::describe_all::<sort::Sort>(),
        _ => Vec::new(),
    }
}
