//! Bindings to the JS beside this file, and to host memory that lives in JS.

use crate::data::{Bytes, HostMemory};
use crate::error;
use crate::error::Result;
use js_sys::{Promise, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    /// The class in `interop.js`. The face makes it, so that it can free the device's memory even after a trap.
    #[derive(Clone)]
    pub type Bridge;

    #[wasm_bindgen(method, catch, js_name = withFacade)]
    pub fn with_facade(this: &Bridge, create_instance: &mut dyn FnMut()) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn lend(this: &Bridge, object: &JsValue);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Bridge, resource: &JsValue);
    #[wasm_bindgen(method, js_name = checkedQuerySet)]
    pub fn checked_query_set(this: &Bridge, count: u32) -> Promise;
    #[wasm_bindgen(method)]
    pub fn abandon(this: &Bridge);
    #[wasm_bindgen(method, js_name = pushScopes)]
    pub fn push_scopes(this: &Bridge);
    #[wasm_bindgen(method, js_name = popScopes)]
    pub fn pop_scopes(this: &Bridge) -> Promise;
    #[wasm_bindgen(method, js_name = pushValidationScope)]
    pub fn push_validation_scope(this: &Bridge);
    #[wasm_bindgen(method, js_name = popValidationScope)]
    pub fn pop_validation_scope(this: &Bridge) -> Promise;
    #[wasm_bindgen(method, js_name = createShader)]
    pub fn create_shader(this: &Bridge, code: &str) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn diagnostics(this: &Bridge, module: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = describePipeline)]
    pub fn describe_pipeline(this: &Bridge, module: &JsValue, recipe: &JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn compile(this: &Bridge, compilation: &JsValue, is_urgent: bool) -> Promise;
    #[wasm_bindgen(method, js_name = pipelineOf)]
    pub fn pipeline_of(this: &Bridge, compilation: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = bindGroup)]
    pub fn bind_group(this: &Bridge, pipeline: &JsValue, group: u32, members: &JsValue) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = writeBuffer)]
    pub fn write_buffer(this: &Bridge, to: &JsValue, offset: f64, bytes: &Uint8Array, size: f64)
    -> Result<(), JsValue>;
    #[wasm_bindgen(method, getter)]
    pub fn waiter(this: &Bridge) -> Waiter;
    #[wasm_bindgen(method, catch, js_name = mappedBytes)]
    pub fn mapped_bytes(this: &Bridge, buffer: &JsValue, size: f64) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, js_name = readTimestamps)]
    pub fn read_timestamps(this: &Bridge, buffer: &JsValue) -> Promise;

    /// The class in `waiter.js`.
    #[derive(Clone)]
    pub type Waiter;

    #[wasm_bindgen(method, js_name = workDone)]
    pub fn work_done(this: &Waiter) -> Promise;
    #[wasm_bindgen(method)]
    pub fn finished(this: &Waiter, is_urgent: bool) -> Promise;
    #[wasm_bindgen(method)]
    pub fn map(this: &Waiter, buffer: &JsValue, size: f64, is_for_writing: bool) -> Promise;
}

// Offsets are f64 here, because js-sys takes u32 and an array may hold 4 GiB.
#[wasm_bindgen]
extern "C" {
    type LargeArray;

    #[wasm_bindgen(method, getter)]
    fn length(this: &LargeArray) -> f64;
    #[wasm_bindgen(method)]
    fn subarray(this: &LargeArray, start: f64, end: f64) -> Uint8Array;
    #[wasm_bindgen(method, catch, js_name = subarray)]
    fn try_subarray(this: &LargeArray, start: f64, end: f64) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn slice(this: &LargeArray) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = set)]
    fn set_slice(this: &LargeArray, from: &[u8], offset: f64) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = set)]
    fn set_array(this: &LargeArray, from: &Uint8Array, offset: f64) -> Result<(), JsValue>;
}

/// Structs and maps become plain objects, and every number a `number`.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("our own data has text for keys, and integers below 2⁵³")
}

/// A promise's value, or the message of its rejection.
pub async fn settled(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|error| message_of(&error))
}

pub fn field(object: &JsValue, name: &str) -> JsValue {
    // Reflect throws for anything but an object, and an exception costs more than a submit.
    if object.is_object() { js_sys::Reflect::get(object, &name.into()).unwrap_or_default() } else { JsValue::UNDEFINED }
}

pub fn message_of(error: &JsValue) -> String {
    error.as_string().or_else(|| field(error, "message").as_string()).unwrap_or_else(|| "no reason was given".into())
}

/// Bytes in JS memory. The length is that at the call, whatever the app does to the array later.
pub struct JsBytes {
    pub array: Uint8Array,
    length: u64,
}

impl JsBytes {
    pub fn new(array: Uint8Array) -> JsBytes {
        JsBytes { length: array.unchecked_ref::<LargeArray>().length() as u64, array }
    }

    pub fn wrap(array: Uint8Array) -> Bytes {
        Bytes(std::rc::Rc::new(JsBytes::new(array)))
    }

    fn large(&self) -> &LargeArray {
        self.array.unchecked_ref()
    }

    pub fn write_array_at(&self, offset: u64, from: &Uint8Array) -> Result<()> {
        self.large().set_array(from, offset as f64).map_err(detached)
    }
}

fn detached(_: JsValue) -> error::Error {
    error!(InvalidArgument, "the array was detached or shrunk before the data arrived")
}

impl HostMemory for JsBytes {
    fn byte_length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) {
        let end = (offset + into.len() as u64) as f64;
        // In Node 20, optimised code may still see the old length of a detached array, and `subarray` then throws.
        if !into.is_empty()
            && end <= self.large().length()
            && let Ok(part) = self.large().try_subarray(offset as f64, end)
        {
            part.copy_to(into);
        }
    }

    fn write_at(&self, offset: u64, from: &[u8]) -> Result<()> {
        self.large().set_slice(from, offset as f64).map_err(detached)
    }

    fn part(&self, offset: u64, length: u64) -> Bytes {
        JsBytes::wrap(self.large().subarray(offset as f64, (offset + length) as f64))
    }

    fn snapshot(&self) -> Result<Bytes> {
        self.large().slice().map(JsBytes::wrap).map_err(|error| error!(OutOfMemory, "{}", message_of(&error)))
    }
}
