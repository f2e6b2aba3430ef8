//! A `VideoFrame` that the face made for one launch. A decoder has few frames, so it must not wait for the collector.

use std::any::Any;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type VideoFrame;

    #[wasm_bindgen(method)]
    fn close(this: &VideoFrame);
}

/// Closes the frame when it is dropped.
pub struct HeldFrame(VideoFrame);

impl HeldFrame {
    /// None for `undefined`.
    pub fn of(frame: JsValue) -> Option<Box<dyn Any>> {
        (!frame.is_undefined()).then(|| Box::new(HeldFrame(frame.unchecked_into())) as Box<dyn Any>)
    }
}

impl Drop for HeldFrame {
    fn drop(&mut self) {
        self.0.close();
    }
}
