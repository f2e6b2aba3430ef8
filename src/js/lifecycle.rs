//! Opening a runtime, moving it to another device, and the calls on it as a whole.

use super::options::RuntimeOptions;
use super::{Channel, Core, DeviceFacts, Host, connect};
use crate::backend::webgpu::{Bridge, to_js};
use crate::device::Profile;
use crate::runtime::Runtime;
use crate::stream::Chore;
use crate::tune::Tuner;
use js_sys::Promise;
use serde::Deserialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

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

    #[wasm_bindgen(js_name = isReal)]
    pub fn is_real(&self) -> bool {
        self.runtime.properties().is_real()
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
