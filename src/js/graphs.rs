//! Calls on graphs. A graph's id is that of a handle, so `disposeHandle` and `collect` end it.

use super::Core;
use super::decode::handle_of;
use super::host::caught;
use crate::runtime::Survivors;
use js_sys::{Float64Array, Function};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// `body` gives the ids of the handles in its result, or nothing if it cannot see them all. Gives the graph's id.
    pub fn capture(&self, body: &Function) -> f64 {
        let mut body = || {
            Ok(match body.call0(&JsValue::UNDEFINED).map_err(caught)?.dyn_into::<Float64Array>() {
                Ok(ids) => Survivors::These(ids.to_vec().into_iter().map(handle_of).collect()),
                Err(_) => Survivors::All,
            })
        };
        self.host.answer(|| Ok(self.runtime.capture(&mut body)?.0 as f64))
    }

    #[wasm_bindgen(js_name = launchGraph)]
    pub fn launch_graph(&self, id: f64) {
        self.host.answer(|| self.runtime.launch_graph(handle_of(id)));
    }
}
