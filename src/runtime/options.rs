//! The options of `createRuntime` that outlast the device.

use crate::data::Value;
use crate::error::Result;
use crate::fail;
use crate::stream::FlushPolicy;

#[derive(Clone, Debug)]
pub struct Options {
    pub flush: FlushPolicy,
    pub memory_limit: u64,
    pub computes_builtins_on_host: bool,
    pub reads_unexecuted_as_zeros: bool,
    pub has_stand_ins: bool,
}

const NAMES: [&str; 13] = [
    "backend",
    "device",
    "gpu",
    "powerPreference",
    "profile",
    "memoryLimit",
    "flush",
    "persistTuning",
    "initialTuning",
    "standIns",
    "builtins",
    "unexecuted",
    "wasm",
];

impl Options {
    pub fn parse(options: &Value) -> Result<Options> {
        options.allow_only(&NAMES)?;
        options.choice("powerPreference", &["high-performance", "low-power"])?;
        options.optional("persistTuning", Value::flag)?;
        let is_dry = options.choice("backend", &["webgpu", "dry"])? == 1;
        let stand_ins = options.required("standIns", Value::fields)?;
        if let Some((label, given)) = stand_ins.iter().find(|(_, given)| !given.is_function() && !given.is_nothing()) {
            fail!(InvalidArgument, "standIns: expected a function for \"{label}\", got {given}");
        }
        Ok(Options {
            flush: options.required("flush", FlushPolicy::parse)?,
            memory_limit: options.optional("memoryLimit", Value::ceiling)?.unwrap_or(u64::MAX),
            computes_builtins_on_host: options.choice("builtins", &["skip", "cpu"])? == 1 && is_dry,
            reads_unexecuted_as_zeros: options.choice("unexecuted", &["reject", "zeros"])? == 1,
            has_stand_ins: is_dry && !stand_ins.is_empty(),
        })
    }
}
