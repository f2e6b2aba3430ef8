//! Bindings to the JS beside this file, and helpers for the values that cross them.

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
