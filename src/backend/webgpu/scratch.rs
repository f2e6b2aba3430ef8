//! Textures for the tuner to write in place of the app's.

use super::bridge::{Bridge, field, scratch_texture, settled};
use super::layout::dimension_name;
use super::raw;
use crate::backend::ScratchTexture;
use crate::data::{Foreign, Value};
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
    like: &Foreign,
    format: &str,
    dimension: Dimension,
) -> impl Future<Output = Result<ScratchTexture>> + use<> {
    let made = settled(scratch_texture(bridge, raw(&*like.object), format, dimension_name(dimension)));
    let attributes = like.attributes.clone();
    async move {
        let scratch = Scratch(made.await.map_err(|why| error!(InvalidArgument, "a texture cannot be copied: {why}"))?);
        let foreign = |class: &str, attributes, object: JsValue| Foreign {
            class: class.into(),
            attributes,
            object: Rc::new(object),
        };
        let texels = field(&scratch.0, "texels");
        let number = |name| field(&texels, name).as_f64().map_or(Value::Nothing, Value::Number);
        let texel_attributes = Value::record([("size", number("size")), ("usage", number("usage"))]);
        let texels = Rc::new(foreign("GPUBuffer", texel_attributes, texels));
        Ok(ScratchTexture {
            texture: foreign("GPUTexture", attributes, field(&scratch.0, "texture")).into(),
            shape: field(&scratch.0, "shape").as_string().unwrap_or_default(),
            take_texels: Box::new(move || {
                scratch.call("takeTexels");
                texels.clone()
            }),
        })
    }
}
