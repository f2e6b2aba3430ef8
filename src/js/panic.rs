//! Telling the face what a panic was about. The trap that follows it says nothing.

use js_sys::Function;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static REPORT: OnceCell<Function> = const { OnceCell::new() };
}

/// `report` gets the message, with the file and the line.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(report: Function) {
    REPORT.with(|cell| cell.set(report).ok());
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or_else(String::new, |place| format!(" at {place}"));
        let message = format!("{}{place}", panic.payload_as_str().unwrap_or("a panic"));
        REPORT.with(|cell| cell.get().map(|report| report.call1(&JsValue::UNDEFINED, &message.into())));
    }));
}

/// Panics. Tests need this, because no input should be able to cause a panic.
#[wasm_bindgen]
pub fn panic() {
    panic!("a test asked for this panic");
}
