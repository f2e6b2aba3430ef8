//! Plain values as JS values.

use super::{Slice, Value};
use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

// `Array.of` takes as long as half a launch.
#[wasm_bindgen(inline_js = "export const slice_tokens = (...tokens) => tokens;")]
extern "C" {
    fn slice_tokens(handle: f64, dtype: u32, offset: f64, length: f64) -> JsValue;
}

/// A record leaves out the fields that are `Nothing`. A buffer becomes its four tokens.
pub fn to_js(value: &Value) -> JsValue {
    let array = |items: &mut dyn Iterator<Item = JsValue>| items.collect::<Array>().into();
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => JsValue::from_str(text),
        Value::Numbers(numbers) => array(&mut numbers.iter().map(|&number| number.into())),
        Value::List(items) => array(&mut items.iter().map(to_js)),
        Value::Record(fields) => {
            let object = Object::new();
            for (name, field) in fields.iter().filter(|(_, field)| !field.is_nothing()) {
                Reflect::set(&object, &JsValue::from_str(name), &to_js(field)).ok();
            }
            object.into()
        }
        Value::Buffer(Slice { handle, dtype, offset, length }) => {
            slice_tokens(handle.0 as f64, *dtype as u32, *offset as f64, *length as f64)
        }
        Value::Packed(bytes) => Uint8Array::from(&bytes[..]).into(),
        Value::Foreign(foreign) => foreign.object.downcast_ref().cloned().unwrap_or_default(),
        _ => JsValue::UNDEFINED,
    }
}
