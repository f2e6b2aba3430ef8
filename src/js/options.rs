//! The options of `createRuntime`, as the app gives them.

use crate::data::Ceiling;
use crate::device::Profile;
use crate::runtime::Options;
use crate::stream::FlushPolicy;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The face acts on some of these itself, and those are only checked here.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RuntimeOptions {
    backend: BackendName,
    device: IgnoredAny,
    gpu: IgnoredAny,
    power_preference: Option<PowerPreference>,
    compatibility: bool,
    pub profile: Option<Profile>,
    memory_limit: Option<Ceiling>,
    flush: FlushPolicy,
    latency: Option<Latency>,
    poison: bool,
    persist_tuning: bool,
    initial_tuning: IgnoredAny,
    stand_ins: IgnoredAny,
    builtins: Builtins,
    unexecuted: Unexecuted,
    wasm: IgnoredAny,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BackendName {
    #[default]
    WebGpu,
    Dry,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PowerPreference {
    HighPerformance,
    LowPower,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Latency {
    Default,
    Low,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Builtins {
    #[default]
    Skip,
    Cpu,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unexecuted {
    #[default]
    Reject,
    Zeros,
}

impl RuntimeOptions {
    pub fn for_runtime(&self) -> Options {
        Options {
            flush: FlushPolicy { has_low_latency: self.latency == Some(Latency::Low), ..self.flush },
            memory_limit: self.memory_limit.map(|limit| limit.0).filter(|&limit| limit < u64::MAX),
            poisons: self.poison,
            computes_builtins_on_host: self.builtins == Builtins::Cpu && self.backend == BackendName::Dry,
            reads_unexecuted_as_zeros: self.unexecuted == Unexecuted::Zeros,
        }
    }
}
