//! Opening a runtime, moving it to another device, and the calls on it as a whole.

use super::{Channel, Core, DeviceFacts, Host, connect};
use crate::backend::webgpu::{Bridge, to_js};
use crate::data::Ceiling;
use crate::device::Profile;
use crate::runtime::{Options, Runtime};
use crate::stream::{Chore, FlushPolicy};
use crate::tune::Tuner;
use js_sys::Promise;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// The options of `createRuntime`. The face acts on some of them itself, and those are only checked here.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct RuntimeOptions {
    backend: BackendName,
    device: IgnoredAny,
    gpu: IgnoredAny,
    power_preference: Option<PowerPreference>,
    compatibility: bool,
    profile: Option<Profile>,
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
    fn for_runtime(&self) -> Options {
        Options {
            flush: FlushPolicy { is_eager: self.latency == Some(Latency::Low), ..self.flush },
            memory_limit: self.memory_limit.map(|limit| limit.0).filter(|&limit| limit < u64::MAX),
            poisons: self.poison,
            computes_builtins_on_host: self.builtins == Builtins::Cpu && self.backend == BackendName::Dry,
            reads_unexecuted_as_zeros: self.unexecuted == Unexecuted::Zeros,
        }
    }
}

#[derive(Deserialize)]
struct Open {
    options: RuntimeOptions,
    device: Option<DeviceFacts>,
}

#[derive(Deserialize)]
struct Recover {
    device: Option<DeviceFacts>,
}

#[wasm_bindgen]
impl Core {
    /// Refuses bad options before a device is requested. Gives the profile's `Allowance`.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(host: &Host, channel: &Channel, at: usize) -> JsValue {
        host.answer_data(|| {
            let Open { options, .. } = channel.arguments(at)?;
            Ok(options.profile.as_ref().map(Profile::allowance).unwrap_or_default())
        })
    }

    /// Resolves with a `Core`.
    pub fn open(host: Host, channel: &Channel, at: usize, bridge: Option<Bridge>) -> Promise {
        let (arguments, channel) = (channel.arguments(at), channel.clone());
        host.clone().promise(async move {
            let Open { options, device } = arguments?;
            let (backend, properties) = connect(&host, bridge, device, options.profile.as_ref()).await?;
            let asked = host.clone();
            let ask = Rc::new(move |chore: Chore| asked.ask(chore as u32));
            let runtime = Runtime::new(backend, properties, options.for_runtime(), ask);
            Ok(Core { host, channel, tuner: Tuner::new(runtime.clone()), runtime, profile: options.profile }.into())
        })
    }

    pub fn recover(&self, at: usize, bridge: Option<Bridge>) -> Promise {
        let (runtime, tuner, profile) = (self.runtime.clone(), self.tuner.clone(), self.profile.clone());
        self.host.answer_later(|| {
            let (Recover { device }, host) = (self.channel.arguments(at)?, self.host.clone());
            Ok(async move {
                let (backend, properties) = connect(&host, bridge, device, profile.as_ref()).await?;
                runtime.recover(backend, properties).map(|()| tuner.follow_device())
            })
        })
    }

    pub fn lose(&self, why: &str) {
        self.runtime.lose(why);
    }

    pub fn dispose(&self) {
        self.runtime.dispose();
    }

    #[wasm_bindgen(js_name = checkAlive)]
    pub fn check_alive(&self) {
        self.host.answer(|| self.runtime.check_alive());
    }

    pub fn properties(&self) -> JsValue {
        to_js(&self.runtime.properties())
    }

    pub fn stats(&self) -> JsValue {
        to_js(&self.runtime.stats())
    }

    pub fn flush(&self) {
        self.host.answer(|| self.runtime.flush());
    }

    pub fn sync(&self) -> Promise {
        self.host.answer_later(|| self.runtime.sync())
    }

    pub fn throttle(&self) -> Promise {
        self.host.answer_later(|| self.runtime.throttle())
    }

    pub fn trim(&self) {
        self.runtime.trim();
    }

    #[wasm_bindgen(js_name = flushLater)]
    pub fn flush_later(&self) {
        self.runtime.flush_later();
    }

    #[wasm_bindgen(js_name = endTurn)]
    pub fn end_turn(&self) {
        self.runtime.end_turn();
    }

    pub fn age(&self) {
        self.runtime.age();
    }
}
