//! Exports for buffers and scopes. Each comment lists the call's tokens.

use super::convert::{dtype_of, to_js};
use super::{Core, JsResult};
use crate::backend::webgpu::js_buffer;
use crate::collect::Collect;
use crate::data::{DType, HandleId, HostArray, Slice, Value};
use crate::error::Result;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

fn named<T>(name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.within(format_args!("{name}")))
}

fn count_or_none(name: &str, value: &Value) -> Result<Option<u64>> {
    if value.is_nothing() { Ok(None) } else { named(name, value.count()).map(Some) }
}

fn host_array(value: &Value) -> Result<&HostArray> {
    match value {
        Value::Array(array) => Ok(array),
        _ => Err(value.mismatch("a typed array of one of the dtypes, or an array of numbers")),
    }
}

fn handle(id: f64) -> HandleId {
    HandleId(id as u64)
}

impl Core {
    fn with_buffer<T>(
        &self,
        tokens: &[f64],
        objects: &JsValue,
        call: impl FnOnce(Slice, &Value, &Value) -> Result<T>,
    ) -> JsResult<T> {
        let [buffer, first, second] = &self.args(tokens, objects);
        self.js(buffer.buffer().and_then(|slice| call(slice, first, second)))
    }
}

#[wasm_bindgen]
impl Core {
    pub fn allocate(&self, dtype: u32, length: f64, zeroed: bool) -> JsResult<f64> {
        let length = named("length", Value::Number(length).count());
        self.js(length.and_then(|length| self.runtime.allocate(dtype_of(dtype), length, zeroed)))
            .map(|it| it.handle.0 as f64)
    }

    /// The data.
    pub fn upload(&self, tokens: &[f64], objects: &JsValue) -> JsResult<JsValue> {
        let [data] = &self.args(tokens, objects);
        self.js(host_array(data).and_then(|data| self.runtime.upload(data))).map(|slice| to_js(&slice.into()))
    }

    /// For hosts with no `Float16Array`.
    #[wasm_bindgen(js_name = toHalves)]
    pub fn to_halves(numbers: &[f64]) -> Vec<u8> {
        DType::F16.encode_all(numbers)
    }

    /// The buffer, the data, the offset.
    pub fn write(&self, tokens: &[f64], objects: &JsValue) -> JsResult {
        self.with_buffer(tokens, objects, |to, data, offset| {
            self.runtime.write(&to, count_or_none("offset", offset)?.unwrap_or(0), host_array(data)?)
        })
    }

    /// The buffer, the value.
    pub fn fill(&self, tokens: &[f64], objects: &JsValue) -> JsResult {
        self.with_buffer(tokens, objects, |to, value, _| self.runtime.fill(&to, named("value", value.number())?))
    }

    /// The buffer, the source, the offset.
    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&self, tokens: &[f64], objects: &JsValue) -> JsResult {
        self.with_buffer(tokens, objects, |to, source, offset| {
            match (source, count_or_none("offset", offset)?.unwrap_or(0)) {
                (Value::Foreign(from), offset) => self.runtime.import(from, &to, offset),
                (_, offset) => self.runtime.copy(&named("source", source.buffer())?, &to, offset),
            }
        })
    }

    /// The buffer, the array to fill.
    pub fn read(&self, tokens: &[f64], objects: &JsValue) -> JsResult<Promise> {
        let read = self.with_buffer(tokens, objects, |from, into, _| self.runtime.read(&from, host_array(into)?))?;
        Ok(self.host.promise(Box::pin(async { read.await.map(|()| JsValue::UNDEFINED) })))
    }

    /// The buffer, the start, the length.
    pub fn view(&self, tokens: &[f64], objects: &JsValue) -> JsResult<JsValue> {
        self.with_buffer(tokens, objects, |whole, start, length| {
            self.runtime.region(&whole)?;
            Ok(to_js(&whole.view(named("start", start.count())?, count_or_none("length", length)?)?.into()))
        })
    }

    /// The buffer, the dtype.
    pub fn cast(&self, tokens: &[f64], objects: &JsValue) -> JsResult<JsValue> {
        self.with_buffer(tokens, objects, |slice, dtype, _| {
            self.runtime.region(&slice)?;
            Ok(to_js(&slice.cast(named("dtype", dtype.dtype())?)?.into()))
        })
    }

    /// The buffer.
    #[wasm_bindgen(js_name = cloneHandle)]
    pub fn clone_handle(&self, tokens: &[f64], objects: &JsValue) -> JsResult<JsValue> {
        self.with_buffer(tokens, objects, |slice, _, _| Ok(to_js(&self.runtime.clone_handle(&slice)?.into())))
    }

    /// The buffer, the label.
    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&self, tokens: &[f64], objects: &JsValue) -> JsResult {
        self.with_buffer(tokens, objects, |slice, label, _| {
            named("label", label.text()).map(|label| self.runtime.set_label(&slice, label))
        })
    }

    /// The buffer. Gives the `GPUBuffer`, the offset and the size.
    pub fn expose(&self, tokens: &[f64], objects: &JsValue) -> JsResult<Array> {
        let span = self.with_buffer(tokens, objects, |slice, _, _| self.runtime.expose(&slice))?;
        Ok(Array::of3(&js_buffer(&span.buffer), &(span.offset as f64).into(), &(span.size as f64).into()))
    }

    pub fn owners(&self, id: f64) -> u32 {
        self.runtime.owners(handle(id))
    }

    pub fn keep(&self, id: f64) {
        self.runtime.keep(handle(id));
    }

    #[wasm_bindgen(js_name = disposeHandle)]
    pub fn dispose_handle(&self, id: f64) -> bool {
        self.runtime.dispose_handle(handle(id))
    }

    pub fn collect(&self, id: f64) {
        self.runtime.collect(handle(id));
    }

    #[wasm_bindgen(js_name = beginScope)]
    pub fn begin_scope(&self) -> JsResult {
        self.js(self.runtime.check_scope_depth().map(|()| self.runtime.begin_scope()))
    }

    #[wasm_bindgen(js_name = endScope)]
    pub fn end_scope(&self, survivors: &[f64]) {
        self.runtime.end_scope(&survivors.iter().copied().map(handle).collect_vec());
    }

    #[wasm_bindgen(js_name = liveBuffers)]
    pub fn live_buffers(&self) -> JsValue {
        to_js(&self.runtime.live_buffers())
    }

    #[wasm_bindgen(js_name = poolBuffers)]
    pub fn pool_buffers(&self) -> JsValue {
        to_js(&self.runtime.pool_buffers())
    }
}
