//! A real device, for the tests that run in a browser.

use js_sys::Function;
use sluice::backend::webgpu::Bridge;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/tests/common/browser.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = requestDevice)]
    async fn request_device(features: Vec<String>) -> Result<JsValue, JsValue>;
}

// In the product the face makes the bridge, so the crate has no binding for its constructor.
#[wasm_bindgen(module = "/src/backend/webgpu/interop.js")]
extern "C" {
    #[wasm_bindgen(js_name = Bridge)]
    type JsBridge;

    #[wasm_bindgen(constructor, js_class = Bridge)]
    fn new(device: &JsValue, on_throw: &Function) -> JsBridge;
}

/// A bridge to a new device that has WebGPU's default limits, and these features.
pub async fn new_bridge(features: &[&str]) -> Bridge {
    let device = request_device(features.iter().map(|&name| name.into()).collect()).await.unwrap();
    JsBridge::new(&device, &Function::new_no_args("")).unchecked_into()
}
