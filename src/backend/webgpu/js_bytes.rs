//! Host memory that lives in JS.

use super::bridge::message_of;
use crate::data::{Bytes, HostMemory};
use crate::error;
use crate::error::Result;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

// Offsets are f64 here, because js-sys takes u32 and an array may hold 4 GiB.
#[wasm_bindgen]
extern "C" {
    type LargeArray;

    #[wasm_bindgen(method, getter)]
    fn length(this: &LargeArray) -> f64;
    #[wasm_bindgen(method)]
    fn subarray(this: &LargeArray, start: f64, end: f64) -> Uint8Array;
    #[wasm_bindgen(method, catch, js_name = subarray)]
    fn try_subarray(this: &LargeArray, start: f64, end: f64) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn slice(this: &LargeArray) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = set)]
    fn set_slice(this: &LargeArray, from: &[u8], offset: f64) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = set)]
    fn set_array(this: &LargeArray, from: &Uint8Array, offset: f64) -> Result<(), JsValue>;
}

/// Bytes in JS memory. The length is that at the call, whatever the app does to the array later.
pub struct JsBytes {
    pub array: Uint8Array,
    length: u64,
}

impl JsBytes {
    pub fn new(array: Uint8Array) -> JsBytes {
        JsBytes { length: array.unchecked_ref::<LargeArray>().length() as u64, array }
    }

    pub fn wrap(array: Uint8Array) -> Bytes {
        Bytes(std::rc::Rc::new(JsBytes::new(array)))
    }

    fn large(&self) -> &LargeArray {
        self.array.unchecked_ref()
    }

    pub fn write_array_at(&self, offset: u64, from: &Uint8Array) -> Result<()> {
        self.large().set_array(from, offset as f64).map_err(detached)
    }
}

fn detached(_: JsValue) -> error::Error {
    error!(InvalidArgument, "the array was detached or shrunk before the data arrived")
}

impl HostMemory for JsBytes {
    fn byte_length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) {
        let end = (offset + into.len() as u64) as f64;
        // In Node 20, optimised code may still see the old length of a detached array, and `subarray` then throws.
        if !into.is_empty()
            && end <= self.large().length()
            && let Ok(part) = self.large().try_subarray(offset as f64, end)
        {
            part.copy_to(into);
        }
    }

    fn write_at(&self, offset: u64, from: &[u8]) -> Result<()> {
        self.large().set_slice(from, offset as f64).map_err(detached)
    }

    fn part(&self, offset: u64, length: u64) -> Bytes {
        JsBytes::wrap(self.large().subarray(offset as f64, (offset + length) as f64))
    }

    fn snapshot(&self) -> Result<Bytes> {
        self.large().slice().map(JsBytes::wrap).map_err(|error| error!(OutOfMemory, "{}", message_of(&error)))
    }
}
