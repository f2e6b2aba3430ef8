//! Calls that share memory with the app. Each also gives the allocation's number, which the face remembers with the
//! WebGPU object, and sends along whenever the app passes that.

use super::Core;
use crate::backend::webgpu::BufferBinding;
use crate::data::{DType, Value};
use crate::fail;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// Gives a `GPUBufferBinding`, in which a texture stands in the buffer's place, and whether the object is ours.
    pub fn expose(&self, at: usize) -> JsValue {
        self.host.answer_data(|| {
            let (span, allocation) = self.runtime.expose(&self.first_slice(at)?)?;
            Ok((BufferBinding::of(&span), allocation.0, !span.buffer.is_wrapped()))
        })
    }

    /// The values are the object, and a dtype if it is a buffer. Gives the new handle as four numbers.
    pub fn wrap(&self, at: usize) -> JsValue {
        self.host.answer_data(|| {
            let (slice, allocation) = match &self.channel.values(at)[..] {
                [Value::AppBuffer(buffer), dtype] => {
                    self.runtime.wrap_buffer(buffer, DType::deserialize(dtype).map_err(|it| it.within("dtype"))?)?
                }
                [Value::AppTexture(texture), Value::Nothing] => self.runtime.wrap_texture(texture)?,
                [Value::AppTexture(_), _] => fail!(InvalidArgument, "wrap: a texture has a format, and takes no dtype"),
                given => return Err(given[0].mismatch("a GPUBuffer or a GPUTexture").within("wrap")),
            };
            Ok(((slice.handle.0, slice.dtype as u32, slice.offset, slice.length), allocation.0))
        })
    }
}
