//! The exports that `tools/` calls. Only the build with naga has them, so apps download none of this.

use crate::authoring;
use crate::backend::webgpu::to_js;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = checkWgsl)]
pub fn check_wgsl(text: &str) -> JsValue {
    to_js(&authoring::check(text))
}

#[wasm_bindgen(js_name = declareWgsl)]
pub fn declare_wgsl(text: &str) -> JsValue {
    to_js(&authoring::declare(text))
}

#[wasm_bindgen(js_name = firstLineOfDeclarations)]
pub fn first_line_of_declarations() -> String {
    authoring::FIRST_LINE.into()
}
