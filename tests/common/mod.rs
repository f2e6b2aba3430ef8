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
    fn new(device: &JsValue, on_throw: &Function, waiter: Waiter) -> JsBridge;
}

#[wasm_bindgen(module = "/src/backend/webgpu/waiter.js")]
extern "C" {
    type Waiter;

    #[wasm_bindgen(constructor)]
    fn new(device: &JsValue, on_throw: &Function, has_low_latency: bool) -> Waiter;
}

// `interop.js` imports this file, and wasm-bindgen gives the page only the files that Rust uses.
#[wasm_bindgen(module = "/src/backend/webgpu/textures.js")]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = Textures)]
    static TEXTURES: JsValue;
}

/// A bridge to a new device that has WebGPU's default limits, and these features.
pub async fn new_bridge(features: &[&str]) -> Bridge {
    let device = request_device(features.iter().map(|&name| name.into()).collect()).await.unwrap();
    assert!(TEXTURES.with(JsValue::is_function));
    let on_throw = Function::new_no_args("");
    JsBridge::new(&device, &on_throw, Waiter::new(&device, &on_throw, false)).unchecked_into()
}
