//! Textures, through `textures.js`.

use super::bridge::{Bridge, message_of, to_js};
use super::{JsBytes, WebGpuBackend, js_object, raw, scope_outcome};
use crate::backend::Upload;
use crate::cause::Verdict;
use crate::command::{GpuBuffer, Rows, Span};
use crate::data::{AppImage, RowBox, TextureInfo};
use crate::error;
use crate::error::{Code, Result};
use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

#[wasm_bindgen]
extern "C" {
    type Textures;

    #[wasm_bindgen(method, getter)]
    fn textures(this: &Bridge) -> Textures;
    #[wasm_bindgen(method)]
    fn create(this: &Textures, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = writeRows)]
    fn write_rows(this: &Textures, texture: &JsValue, bytes: &Uint8Array, layout: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeImage)]
    fn write_image(this: &Textures, texture: &JsValue, source: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = copyRows)]
    fn copy_rows(this: &Textures, buffer: &JsValue, texture: &JsValue, layout: &JsValue, is_to_texture: bool);
    #[wasm_bindgen(method)]
    fn copy(this: &Textures, from: &JsValue, to: &JsValue);
}

/// Where some rows of a texture lie among bytes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RowLayout {
    offset: u64,
    bytes_per_row: u64,
    boxes: Vec<RowBox>,
}

fn layout(rows: &Rows, offset: u64, bytes_per_row: u64) -> JsValue {
    to_js(&RowLayout { offset, bytes_per_row, boxes: rows.info().boxes(&rows.range) })
}

impl WebGpuBackend {
    pub(super) fn new_texture(&self, info: &TextureInfo, verdict: Verdict) -> JsValue {
        self.bridge.push_scopes();
        let texture = self.bridge.textures().create(&to_js(info));
        // The descriptor is known to be valid here. So whatever the device reports, the cause is a lack of memory.
        let (outcome, info) = (scope_outcome(self.bridge.pop_scopes(), Code::OutOfMemory), info.clone());
        spawn_local(async move {
            verdict.settle(outcome.await.map_err(|error| error.within(format_args!("a texture of {info}"))));
        });
        texture
    }

    pub(super) fn upload_rows(&self, to: &Rows, data: Upload<'_>) -> Result<()> {
        let array = match data {
            Upload::Borrowed(bytes) => Uint8Array::from(bytes),
            Upload::Host(bytes) => match bytes.downcast::<JsBytes>() {
                Some(js) => js.array.clone(),
                None => Uint8Array::from(&bytes.to_vec()?[..]),
            },
        };
        let (texture, layout) = (&to.texture.buffer, layout(to, to.bytes().start, to.info().row_bytes()));
        let written = self.quietly(texture, || self.bridge.textures().write_rows(&js_object(texture), &array, &layout));
        written.map_err(|error| error!(OutOfMemory, "the upload failed: {}", message_of(&error)))
    }

    pub(super) fn upload_image(&self, to: &GpuBuffer, image: &AppImage, verdict: Verdict) -> Result<()> {
        self.bridge.push_scopes();
        let written = self.bridge.textures().write_image(&js_object(to), raw(&*image.raw));
        let outcome = scope_outcome(self.bridge.pop_scopes(), Code::InvalidArgument);
        spawn_local(async { verdict.settle(outcome.await) });
        written.map_err(|error| error!(InvalidArgument, "the browser refused the image: {}", message_of(&error)))
    }

    /// The copy goes into the command encoder that wgpu made last.
    pub(super) fn encode_rows(&self, buffer: &Span, rows: &Rows, is_to_texture: bool) {
        let layout = layout(rows, buffer.offset, rows.info().padded_row_bytes());
        let (buffer, texture) = (js_object(&buffer.buffer), js_object(&rows.texture.buffer));
        self.bridge.textures().copy_rows(&buffer, &texture, &layout, is_to_texture);
    }

    /// The copy goes into the command encoder that wgpu made last.
    pub(super) fn encode_texture_copy(&self, from: &GpuBuffer, to: &GpuBuffer) {
        self.bridge.textures().copy(&js_object(from), &js_object(to));
    }
}
