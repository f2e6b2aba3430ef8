//! The wasm exports. Only the TypeScript in `face/` calls them. It reads the app's objects into tokens before a call,
//! so no getter of the app's runs in here, and callbacks run with nothing borrowed.

mod buffers;
mod calls;
mod convert;
mod kernels;
mod trace;
mod tuning;

use crate::backend::Backend;
use crate::backend::dry::DryBackend;
use crate::backend::webgpu::WebGpuBackend;
use crate::cause::Task;
use crate::data::{Value, to_js};
use crate::device::Properties;
use crate::error::{Error, Result};
use crate::runtime::{Options, Runtime};
use crate::stream::Chore;
use crate::tune::Tuner;
use convert::decode;
use js_sys::Promise;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// Smaller than the standard library's allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

type JsResult<T = ()> = Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// See `face/session.ts`.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn error(this: &Host, code: &str, message: &str, diagnostics: JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    fn ask(this: &Host, chore: u32);
}

impl Host {
    #[inline(never)]
    fn throw(&self, error: Error) -> JsValue {
        match error.thrown_object().and_then(|thrown| thrown.downcast_ref::<JsValue>()) {
            Some(thrown) => thrown.clone(),
            None => self.error(error.code().name(), error.message(), to_js(&convert::diagnostics(error.diagnostics()))),
        }
    }

    fn promise(&self, task: Task<Result<JsValue>>) -> Promise {
        let host = self.clone();
        wasm_bindgen_futures::future_to_promise(async move { task.await.map_err(|error| host.throw(error)) })
    }
}

#[wasm_bindgen]
pub struct Core {
    host: Host,
    runtime: Runtime,
    tuner: Tuner,
    profile: Value,
    /// Field names that tokens refer to by number.
    names: RefCell<Vec<Rc<str>>>,
    /// The face writes a quick launch's tokens straight into this, between calls.
    quick_tokens: RefCell<Vec<f64>>,
}

/// `device` is undefined for a dry runtime.
async fn connect(
    device: JsValue,
    description: &Value,
    matrices: &Value,
    profile: &Value,
) -> Result<(Box<dyn Backend>, Properties)> {
    let own = if device.is_undefined() { Properties::dry() } else { Properties::of_device(description, matrices)? };
    let properties = own.with_profile(profile).map_err(|error| error.within(format_args!("profile")))?;
    if device.is_undefined() {
        return Ok((Box::new(DryBackend::new(properties.limits.clone())), properties));
    }
    Ok((Box::new(WebGpuBackend::adopt(&device, properties.has("timestamp-query")).await?), properties))
}

impl Core {
    fn args(&self, tokens: &[f64], objects: &JsValue) -> [Value; 4] {
        decode(tokens, objects, &self.names.borrow())
    }

    fn js<T>(&self, result: Result<T>) -> JsResult<T> {
        result.map_err(|error| self.host.throw(error))
    }

    fn recover(&self, device: JsValue, description: Value, matrices: Value) -> Task<Result<()>> {
        let (tuner, profile) = (self.tuner.clone(), self.profile.clone());
        Box::pin(async move {
            let (backend, properties) = connect(device, &description, &matrices, &profile).await?;
            tuner.runtime.recover(backend, properties).map(|()| tuner.follow_device())
        })
    }
}

#[wasm_bindgen]
impl Core {
    /// Tokens: the options.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(host: &Host, tokens: &[f64], objects: &JsValue) -> JsResult {
        let [options, ..] = &decode(tokens, objects, &[]);
        Options::parse(options).map(drop).map_err(|error| host.throw(error))
    }

    /// Tokens: the options, the device's properties, and its subgroup matrix shapes. Resolves with a `Core`.
    pub fn open(host: Host, device: JsValue, tokens: &[f64], objects: &JsValue) -> Promise {
        let args = decode(tokens, objects, &[]);
        host.clone().promise(Box::pin(async move {
            let [options, description, matrices, _] = &args;
            let (options, profile) = (Options::parse(options)?, options.get("profile").clone());
            let (backend, properties) = connect(device, description, matrices, &profile).await?;
            let asked = host.clone();
            let runtime =
                Runtime::new(backend, properties, options, Rc::new(move |chore: Chore| asked.ask(chore as u32)));
            Ok(Core {
                host,
                tuner: Tuner::new(runtime.clone()),
                runtime,
                profile,
                names: RefCell::default(),
                quick_tokens: RefCell::default(),
            }
            .into())
        }))
    }

    pub fn intern(&self, name: &str) {
        self.names.borrow_mut().push(name.into());
    }

    #[wasm_bindgen(js_name = checkAlive)]
    pub fn check_alive(&self) -> JsResult {
        self.js(self.runtime.epoch().map(drop))
    }

    #[wasm_bindgen(js_name = flushLater)]
    pub fn flush_later(&self) {
        self.runtime.flush_later();
    }

    pub fn age(&self) {
        self.runtime.age();
    }

    pub fn trim(&self) {
        self.runtime.trim();
    }

    pub fn dispose(&self) {
        self.runtime.dispose();
    }
}
