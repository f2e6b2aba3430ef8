//! Calling one of the app's stand-ins, in a kernel's place, in dry mode.

use super::Core;
use super::decode::Decoder;
use super::host::caught;
use crate::backend::webgpu::{JsBytes, to_js};
use crate::data::{DType, HostArray};
use crate::error::Result;
use crate::fail;
use js_sys::{Array, Function, Uint8Array};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

impl Core {
    /// Runs `launch` on the call at `at`. With a stand-in, the call's first value is a record of the buffers among its
    /// arguments, which the stand-in gets as arrays, and `launch` reads on from there.
    pub(super) fn in_place_of(
        &self,
        stand_in: Option<Function>,
        at: usize,
        mut launch: impl FnMut(&mut Decoder) -> Result<()>,
    ) -> Result<()> {
        let Some(stand_in) = stand_in else { return self.channel.read(at, launch) };
        let buffers = self.channel.read(at, |decoder| decoder.value());
        let mut launch = || {
            self.channel.read(at, |decoder| {
                decoder.value();
                launch(decoder)
            })
        };
        let named = buffers.fields()?.iter().filter_map(|(name, value)| Some((name.clone(), value.slice().ok()?)));
        let call = Box::new(move |arrays: &[_], workgroups| call(&stand_in, arrays, workgroups));
        self.runtime.with_stand_in(&named.collect::<Vec<_>>(), call, &mut launch)
    }
}

fn converted(array: &HostArray, dtype: DType) -> Result<Vec<u8>> {
    if array.dtype == dtype { array.bytes.to_vec() } else { Ok(dtype.encode_all(&array.numbers()?)) }
}

/// The function gets `[name, dtype, bytes]` for each buffer, and changes the bytes in place.
fn call(stand_in: &Function, arrays: &[(Rc<str>, HostArray)], workgroups: [u32; 3]) -> Result<()> {
    let has_halves = js_sys::Reflect::has(&js_sys::global(), &"Float16Array".into()) == Ok(true);
    let (mut copies, described): (Vec<(DType, Uint8Array)>, _) = (Vec::new(), Array::new());
    for (name, array) in arrays {
        // Two names for one range must see each other's changes.
        let twin = arrays.iter().position(|(_, it)| Rc::ptr_eq(&it.bytes.0, &array.bytes.0));
        let dtype = if array.dtype == DType::F16 && !has_halves { DType::F32 } else { array.dtype };
        let copy = match twin.and_then(|place| copies.get(place)) {
            Some((_, copy)) => copy.clone(),
            None => Uint8Array::from(&converted(array, dtype)?[..]),
        };
        described.push(&Array::of3(&JsValue::from_str(name), &(dtype as u32).into(), &copy));
        copies.push((dtype, copy));
    }
    stand_in.call2(&JsValue::UNDEFINED, &described, &to_js(&workgroups)).map_err(caught)?;
    for ((name, array), (dtype, copy)) in arrays.iter().zip(copies) {
        let bytes = converted(&HostArray { dtype, bytes: JsBytes::wrap(copy) }, array.dtype)?;
        if bytes.len() as u64 != array.bytes.byte_length() {
            fail!(InvalidArgument, "the stand-in detached the array \"{name}\"");
        }
        array.bytes.write_at(0, &bytes)?;
    }
    Ok(())
}
