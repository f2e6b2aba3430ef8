//! Calls on buffers and scopes. Those that take only numbers, and are the most frequent, are exports of their own.

use super::convert::dtype_of;
use super::{Core, JsResult};
use crate::backend::webgpu::describe_range;
use crate::collect::Collect;
use crate::data::{DType, HandleId, HostArray, Slice, Value};
use crate::error::Result;
use crate::runtime::Runtime;
use wasm_bindgen::prelude::*;

fn named<T>(name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.within(format_args!("{name}")))
}

fn count_or_none(name: &str, value: &Value) -> Result<Option<u64>> {
    if value.is_nothing() { Ok(None) } else { named(name, value.count()).map(Some) }
}

pub fn host_array(value: &Value) -> Result<&HostArray> {
    match value {
        Value::Array(array) => Ok(array),
        _ => Err(value.mismatch("a typed array of one of the dtypes, or an array of numbers")),
    }
}

fn handle(id: f64) -> HandleId {
    HandleId(id as u64)
}

pub fn allocate(runtime: &Runtime, dtype: &Value, length: &Value, zeroed: &Value) -> Result<Slice> {
    runtime.allocate(dtype.dtype()?, named("length", length.count())?, zeroed.flag()?)
}

pub fn write(runtime: &Runtime, to: Slice, data: &Value, offset: &Value) -> Result<()> {
    runtime.write(&to, count_or_none("offset", offset)?.unwrap_or(0), host_array(data)?)
}

pub fn fill(runtime: &Runtime, to: Slice, value: &Value) -> Result<()> {
    runtime.fill(&to, named("value", value.number())?)
}

pub fn copy_from(runtime: &Runtime, to: Slice, source: &Value, offset: &Value) -> Result<()> {
    let offset = count_or_none("offset", offset)?.unwrap_or(0);
    match source {
        Value::Foreign(from) => runtime.import(from, &to, offset),
        _ => runtime.copy(&named("source", source.buffer())?, &to, offset),
    }
}

pub fn view(runtime: &Runtime, whole: Slice, start: &Value, length: &Value) -> Result<Slice> {
    runtime.region(&whole)?;
    whole.view(named("start", start.count())?, count_or_none("length", length)?)
}

pub fn cast(runtime: &Runtime, slice: Slice, dtype: &Value) -> Result<Slice> {
    runtime.region(&slice)?;
    slice.cast(named("dtype", dtype.dtype())?)
}

pub fn expose(runtime: &Runtime, slice: Slice) -> Result<Value> {
    runtime.expose(&slice).map(|span| describe_range(&span, span.offset))
}

/// `survivors` are the ids of handles.
pub fn end_scope(runtime: &Runtime, survivors: &Value) {
    let ids = if let Value::Numbers(ids) = survivors { &ids[..] } else { &[] };
    runtime.end_scope(&ids.iter().copied().map(handle).collect_vec());
}

#[wasm_bindgen]
impl Core {
    /// The handle's id, or -1 where `Method::Allocate` would throw. A `Result` crosses as a new array.
    #[wasm_bindgen(js_name = allocateQuickly)]
    pub fn allocate_quickly(&self, dtype: u32, length: u32, zeroed: bool) -> f64 {
        self.runtime.allocate(dtype_of(dtype), length.into(), zeroed).map_or(-1.0, |slice| slice.handle.0 as f64)
    }

    /// For hosts with no `Float16Array`.
    #[wasm_bindgen(js_name = toHalves)]
    pub fn to_halves(numbers: &[f64]) -> Vec<u8> {
        DType::F16.encode_all(numbers)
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
}
