//! Calls on buffers and scopes. Textures have handles too, and share several of these.

use super::Core;
use super::decode::{handle_of, slice_of};
use crate::backend::webgpu::{JsBytes, to_js};
use crate::data::{DType, HandleId, HostArray, Slice, Value};
use crate::error::Result;
use js_sys::{Promise, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Destination {
    buffer: Slice,
    offset: Option<u64>,
}

#[derive(Deserialize)]
struct Fill {
    buffer: Slice,
    value: f64,
}

#[derive(Deserialize)]
struct Cast {
    buffer: Slice,
    dtype: DType,
}

#[derive(Deserialize)]
struct EndScope {
    /// The ids of handles.
    survivors: Vec<u64>,
}

fn count(name: &str, number: f64) -> Result<u64> {
    Value::Number(number).count().map_err(|error| error.within(name))
}

/// `dtype` is a place in `DType::ALL`.
fn host_array(dtype: usize, bytes: Uint8Array) -> HostArray {
    HostArray { dtype: DType::ALL[dtype], bytes: JsBytes::wrap(bytes) }
}

#[wasm_bindgen]
impl Core {
    /// Gives the handle's id.
    pub fn allocate(&self, dtype: usize, length: f64, zeroed: bool) -> f64 {
        self.host
            .answer(|| Ok(self.runtime.allocate(DType::ALL[dtype], count("length", length)?, zeroed)?.handle.0 as f64))
    }

    pub fn upload(&self, dtype: usize, bytes: Uint8Array) -> usize {
        self.host.answer_buffers(|| Ok([self.runtime.upload(&host_array(dtype, bytes))?]))
    }

    pub fn write(&self, at: usize, dtype: usize, bytes: Uint8Array) {
        self.host.answer(|| {
            let Destination { buffer, offset } = self.channel.arguments(at)?;
            self.runtime.write(&buffer, offset.unwrap_or(0), &host_array(dtype, bytes))
        })
    }

    pub fn fill(&self, at: usize) {
        self.host.answer(|| {
            let Fill { buffer, value } = self.channel.arguments(at)?;
            self.runtime.fill(&buffer, value)
        })
    }

    /// The values are the destination, an offset into it, and the source.
    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&self, at: usize) {
        self.host.answer(|| {
            let values = self.channel.values(at);
            let offset = Option::deserialize(&values[1]).map_err(|error| error.within("offset"))?.unwrap_or(0);
            match (&values[2], &values[0]) {
                (Value::Buffer(from), Value::Buffer(to)) => self.runtime.copy(from, to, offset),
                (Value::AppBuffer(from), Value::Buffer(to)) => self.runtime.import(from, to, offset),
                (Value::Buffer(from) | Value::DeviceTexture(from), to) => {
                    self.runtime.copy_texels(from, &to.slice()?, offset)
                }
                (other, Value::DeviceTexture(_)) => {
                    Err(other.mismatch("a DeviceTexture or a DeviceBuffer").within("source"))
                }
                (other, _) => Err(other.mismatch("a DeviceBuffer, a DeviceTexture or a GPUBuffer").within("source")),
            }
        })
    }

    pub fn read(&self, at: usize, dtype: usize, into: Uint8Array) -> Promise {
        self.host.answer_later(|| self.runtime.read(&self.first_slice(at)?, &host_array(dtype, into)))
    }

    /// `id`, `dtype`, `offset` and `whole` describe the buffer, `whole` being its length. Gives the view's length.
    pub fn view(&self, id: f64, dtype: usize, offset: f64, whole: f64, start: f64, length: Option<f64>) -> f64 {
        self.host.answer(|| {
            let buffer = slice_of(id, dtype, offset, whole);
            self.runtime.region(&buffer)?;
            let (start, length) = (count("start", start)?, length.map(|length| count("length", length)).transpose()?);
            Ok(buffer.view(start, length)?.length as f64)
        })
    }

    pub fn cast(&self, at: usize) -> usize {
        self.host.answer_buffers(|| {
            let Cast { buffer, dtype } = self.channel.arguments(at)?;
            self.runtime.region(&buffer)?;
            Ok([buffer.cast(dtype)?])
        })
    }

    #[wasm_bindgen(js_name = cloneHandle)]
    pub fn clone_handle(&self, at: usize) -> usize {
        self.host.answer_buffers(|| Ok([self.runtime.clone_handle(&self.first_slice(at)?)?]))
    }

    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&self, at: usize) {
        self.host.answer(|| {
            let values = self.channel.values(at);
            self.runtime.set_label(&values[0].slice()?, <&str>::deserialize(&values[1])?);
            Ok(())
        })
    }

    pub fn owners(&self, id: f64) -> u32 {
        self.runtime.owners(handle_of(id))
    }

    pub fn keep(&self, id: f64) {
        self.runtime.keep(handle_of(id));
    }

    /// Returns whether the handle is gone for good.
    #[wasm_bindgen(js_name = disposeHandle)]
    pub fn dispose_handle(&self, id: f64) -> bool {
        self.runtime.dispose_handle(handle_of(id))
    }

    #[wasm_bindgen(js_name = isGone)]
    pub fn is_gone(&self, id: f64) -> bool {
        self.runtime.is_gone(handle_of(id))
    }

    pub fn collect(&self, id: f64) {
        self.runtime.collect(handle_of(id));
    }

    #[wasm_bindgen(js_name = beginScope)]
    pub fn begin_scope(&self) {
        self.host.answer(|| self.runtime.check_scope_depth().map(|()| self.runtime.begin_scope()));
    }

    #[wasm_bindgen(js_name = endScope)]
    pub fn end_scope(&self, at: usize) {
        self.host.answer(|| {
            let EndScope { survivors } = self.channel.arguments(at)?;
            self.runtime.end_scope(&survivors.into_iter().map(HandleId).collect::<Vec<_>>());
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = liveBuffers)]
    pub fn live_buffers(&self) -> JsValue {
        to_js(&self.runtime.live_buffers())
    }

    #[wasm_bindgen(js_name = poolBuffers)]
    pub fn pool_buffers(&self) -> JsValue {
        to_js(&self.runtime.pool_buffers())
    }

    /// For hosts with no `Float16Array`.
    #[wasm_bindgen(js_name = toHalves)]
    pub fn to_halves(&self, numbers: &[f64]) -> Vec<u8> {
        DType::F16.encode_all(numbers)
    }
}

impl Core {
    /// The buffer or texture that is the call's first value.
    pub(super) fn first_slice(&self, at: usize) -> Result<Slice> {
        self.channel.read(at, |decoder| decoder.value()).slice()
    }
}
