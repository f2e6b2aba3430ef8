//! How answers, errors and requests reach the face.

use crate::backend::webgpu::{message_of, to_js};
use crate::data::Slice;
use crate::error::{Code, Error, Result};
use js_sys::{Promise, Reflect};
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `face/wasm/host.ts`.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn error(this: &Host, code: &str, message: &str, diagnostics: JsValue, faults: JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    fn refuse(this: &Host, error: JsValue);
    #[wasm_bindgen(method)]
    fn give(this: &Host, place: usize, handle: f64, dtype: u32, offset: f64, length: f64);
    #[wasm_bindgen(method)]
    pub fn ask(this: &Host, chore: u32);
    #[cfg(feature = "cpu")]
    #[wasm_bindgen(method, catch)]
    pub fn print(this: &Host, text: &str, place: JsValue) -> Result<(), JsValue>;
}

impl Host {
    #[cold]
    fn to_thrown(&self, error: &Error) -> JsValue {
        match error.thrown_object().and_then(|thrown| thrown.downcast_ref::<JsValue>()) {
            Some(thrown) => thrown.clone(),
            None => {
                let faults = if cfg!(feature = "cpu") { to_js(&error.faults()) } else { JsValue::UNDEFINED };
                self.error(error.code().name(), error.message(), to_js(&error.diagnostics()), faults)
            }
        }
    }

    /// Runs an export's work. If that fails, the face throws the error and never looks at the default.
    pub fn answer<T: Default>(&self, work: impl FnOnce() -> Result<T>) -> T {
        work().unwrap_or_else(|error| {
            self.refuse(self.to_thrown(&error));
            T::default()
        })
    }

    /// As `answer`, for data that the face gets as plain objects.
    pub fn answer_data<T: Serialize>(&self, work: impl FnOnce() -> Result<T>) -> JsValue {
        self.answer(|| work().map(|data| to_js(&data)))
    }

    /// As `answer`, for buffers. Each goes to the host as four numbers, and this gives their count.
    pub fn answer_buffers<B: AsRef<[Slice]>>(&self, work: impl FnOnce() -> Result<B>) -> usize {
        self.answer(|| {
            let buffers = work()?;
            for (place, Slice { handle, dtype, offset, length }) in buffers.as_ref().iter().enumerate() {
                self.give(place, handle.0 as f64, *dtype as u32, *offset as f64, *length as f64);
            }
            Ok(buffers.as_ref().len())
        })
    }

    /// As `answer_data`, for work that begins now and ends later.
    pub fn answer_later<T, F>(&self, start: impl FnOnce() -> Result<F>) -> Promise
    where
        T: Serialize,
        F: Future<Output = Result<T>> + 'static,
    {
        let started = start();
        self.promise(async { Ok(to_js(&started?.await?)) })
    }

    pub fn promise(&self, task: impl Future<Output = Result<JsValue>> + 'static) -> Promise {
        self.promise_of(Box::pin(task))
    }

    /// This is apart from `promise` so that it is compiled once, and not for each type of future.
    fn promise_of(&self, task: crate::cause::Task<Result<JsValue>>) -> Promise {
        let host = self.clone();
        wasm_bindgen_futures::future_to_promise(async move { task.await.map_err(|error| host.to_thrown(&error)) })
    }
}

/// Turns what a callback of the app's threw into an error that gives the app that very object back. So the code matters
/// only inside the runtime, where "compile" and "out-of-memory" are kept, and all else counts as "invalid-argument".
pub fn caught(thrown: JsValue) -> Error {
    let name = Reflect::get(&thrown, &"code".into()).ok().and_then(|code| code.as_string());
    let code = [Code::Compile, Code::OutOfMemory].into_iter().find(|code| Some(code.name()) == name.as_deref());
    Error::thrown(code.unwrap_or(Code::InvalidArgument), message_of(&thrown), Rc::new(thrown))
}
