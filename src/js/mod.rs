//! The wasm exports. Only the TypeScript in `face/` calls them. It reads the app's objects into tokens before a call,
//! so no getter of the app's runs in here, and callbacks run with nothing borrowed.

mod buffers;
mod convert;
mod kernels;
mod tuning;

use crate::backend::Backend;
use crate::backend::dry::DryBackend;
use crate::backend::webgpu::WebGpuBackend;
use crate::cause::Task;
use crate::collect::Collect;
use crate::data::Value;
use crate::device::Properties;
use crate::error::{Error, Result};
use crate::runtime::{Options, Runtime};
use crate::stream::{Chore, Event, TraceEntry};
use crate::tune::Tuner;
use convert::{decode, to_js};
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
    fn args<const N: usize>(&self, tokens: &[f64], objects: &JsValue) -> [Value; N] {
        decode(tokens, objects, &self.names.borrow())
    }

    fn js<T>(&self, result: Result<T>) -> JsResult<T> {
        result.map_err(|error| self.host.throw(error))
    }
}

#[wasm_bindgen]
impl Core {
    /// Tokens: the options.
    #[wasm_bindgen(js_name = checkOptions)]
    pub fn check_options(host: &Host, tokens: &[f64], objects: &JsValue) -> JsResult {
        let [options] = decode(tokens, objects, &[]);
        Options::parse(&options).map(drop).map_err(|error| host.throw(error))
    }

    /// Tokens: the options, the device's properties, and its subgroup matrix shapes. Resolves with a `Core`.
    pub fn open(host: Host, device: JsValue, tokens: &[f64], objects: &JsValue) -> Promise {
        let [options, description, matrices] = decode(tokens, objects, &[]);
        host.clone().promise(Box::pin(async move {
            let (options, profile) = (Options::parse(&options)?, options.get("profile").clone());
            let (backend, properties) = connect(device, &description, &matrices, &profile).await?;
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

    /// Tokens: the new device's properties, and its subgroup matrix shapes.
    pub fn recover(&self, device: JsValue, tokens: &[f64], objects: &JsValue) -> Promise {
        let ([description, matrices], tuner, profile) =
            (self.args(tokens, objects), self.tuner.clone(), self.profile.clone());
        self.host.promise(Box::pin(async move {
            let (backend, properties) = connect(device, &description, &matrices, &profile).await?;
            tuner.runtime.recover(backend, properties)?;
            tuner.follow_device();
            Ok(JsValue::UNDEFINED)
        }))
    }

    pub fn intern(&self, name: &str) {
        self.names.borrow_mut().push(name.into());
    }

    pub fn properties(&self) -> JsValue {
        to_js(&self.runtime.properties().to_value())
    }

    pub fn stats(&self) -> JsValue {
        to_js(&self.runtime.stats().to_value())
    }

    #[wasm_bindgen(js_name = checkAlive)]
    pub fn check_alive(&self) -> JsResult {
        self.js(self.runtime.epoch().map(drop))
    }

    pub fn flush(&self) -> JsResult {
        self.js(self.runtime.flush())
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

    pub fn sync(&self) -> JsResult<Promise> {
        let synced = self.js(self.runtime.sync())?;
        Ok(self.host.promise(Box::pin(async { synced.await.map(|()| JsValue::UNDEFINED) })))
    }

    #[wasm_bindgen(js_name = beginTrace)]
    pub fn begin_trace(&self) -> JsResult<u32> {
        self.js(self.runtime.begin_trace())
    }

    #[wasm_bindgen(js_name = endTrace)]
    pub fn end_trace(&self, id: u32) -> Promise {
        let entries = self.runtime.end_trace(id);
        let describe =
            |entries: Vec<Rc<TraceEntry>>| Value::List(entries.iter().map(|entry| timed_entry(entry)).collect_vec());
        self.host.promise(Box::pin(async move { Ok(to_js(&describe(entries.await))) }))
    }

    pub fn lose(&self, why: &str) {
        self.runtime.lose(why);
    }

    pub fn dispose(&self) {
        self.runtime.dispose();
    }
}

fn timed_entry(entry: &TraceEntry) -> Value {
    let on_gpu =
        |time: fn(f64, f64) -> f64| entry.on_gpu.get().map_or(Value::Nothing, |(start, end)| time(start, end).into());
    let event = match &entry.event {
        Event::Launch { label, workgroups, reads, writes } => Value::record([
            ("kind", "launch".into()),
            ("label", Value::Text(label.clone())),
            ("workgroups", workgroups.map_or("indirect".into(), Value::from)),
            ("reads", Value::texts(reads)),
            ("writes", Value::texts(writes)),
            ("gpuMs", on_gpu(|start, end| end - start)),
        ]),
        Event::Transfer(kind, bytes) => Value::record([("kind", (*kind).into()), ("bytes", (*bytes).into())]),
        Event::Submit(cause) => Value::record([("kind", "submit".into()), ("cause", cause.name().into())]),
    };
    Value::record([("entry", event), ("hostMs", entry.host_ms.into()), ("gpuStartMs", on_gpu(|start, _| start))])
}
