//! The calls that only textures have.

use super::Core;
use super::decode::handle_of;
use crate::backend::webgpu::{JsBytes, to_js};
use crate::data::AppImage;
use crate::runtime::TextureOptions;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct NewTexture {
    options: TextureOptions,
}

#[derive(Serialize)]
struct TextureFacts {
    width: u64,
    height: u64,
    depth: u64,
    format: Rc<str>,
}

#[wasm_bindgen]
impl Core {
    pub fn texture(&self, at: usize) -> usize {
        self.host.answer_buffers(|| {
            let NewTexture { options } = self.channel.arguments(at)?;
            Ok([self.runtime.texture(&options)?])
        })
    }

    #[wasm_bindgen(js_name = textureFacts)]
    pub fn texture_facts(&self, id: f64) -> JsValue {
        to_js(&self.runtime.texture_info(handle_of(id)).map(|info| {
            let [width, height, depth] = info.size;
            TextureFacts { width, height, depth, format: info.format.clone() }
        }))
    }

    #[wasm_bindgen(js_name = writeTexels)]
    pub fn write_texels(&self, at: usize, bytes: Uint8Array) {
        self.host.answer(|| self.runtime.write_texels(&self.first_slice(at)?, JsBytes::wrap(bytes)));
    }

    /// Where the device does not take the image, `pixels` is the image as 8-bit RGBA.
    #[wasm_bindgen(js_name = writeImage)]
    pub fn write_image(&self, at: usize, image: JsValue, width: u32, height: u32, pixels: Option<Uint8Array>) {
        let image = AppImage { size: [width.into(), height.into()], raw: Box::new(image) };
        self.host.answer(|| self.runtime.write_image(&self.first_slice(at)?, &image, pixels.map(JsBytes::wrap)));
    }
}
