//! Textures for the tuner to write in place of the app's.

use super::bridge::{Bridge, field, scratch_texture, settled};
use super::layout::dimension_name;
use super::raw;
use crate::backend::ScratchTexture;
use crate::data::{AppBuffer, AppTexture};
use crate::error;
use crate::error::Result;
use crate::wgsl::Dimension;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

struct Scratch(JsValue);

impl Scratch {
    fn call(&self, method: &str) {
        field(&self.0, method).unchecked_into::<js_sys::Function>().call0(&self.0).ok();
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.call("destroy");
    }
}

pub fn texture(
    bridge: &Bridge,
    like: &AppTexture,
    format: &str,
    dimension: Dimension,
) -> impl Future<Output = Result<ScratchTexture>> + use<> {
    let made = settled(scratch_texture(bridge, raw(&*like.raw), format, dimension_name(dimension)));
    let (id, info) = (like.id, like.info.clone());
    async move {
        let scratch = Scratch(made.await.map_err(|why| error!(InvalidArgument, "a texture cannot be copied: {why}"))?);
        let texels = field(&scratch.0, "texels");
        let number = |name| field(&texels, name).as_f64().unwrap_or(0.0) as u64;
        let (size, usage) = (number("size"), number("usage"));
        let texels = Rc::new(AppBuffer { size, usage, is_mapped: false, exposed_as: None, raw: Box::new(texels) });
        Ok(ScratchTexture {
            texture: Rc::new(AppTexture { id, info, raw: Box::new(field(&scratch.0, "texture")) }),
            shape: field(&scratch.0, "shape").as_string().unwrap_or_default(),
            take_texels: Box::new(move || {
                scratch.call("takeTexels");
                texels.clone()
            }),
        })
    }
}
