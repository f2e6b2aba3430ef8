//! Calls on the built-ins. Their table is in `ops/`.

use super::Core;
use crate::data::Positional;
use crate::ops;
use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// The values are the built-in's name, the buffers for the stand-in, and then the built-in's own arguments.
    pub fn builtin(&self, at: usize, stand_in: Option<Function>) -> usize {
        let values = self.channel.values(at);
        let [name, buffers, arguments @ ..] = &values[..] else { unreachable!("the face gives both") };
        self.host.answer_buffers(|| {
            let (name, mut results) = (<&str>::deserialize(name)?, Default::default());
            self.in_place_of(stand_in, buffers, || {
                results = ops::call(&self.tuner, name, Positional(arguments))?;
                Ok(())
            })?;
            Ok(results)
        })
    }

    /// For tests and benchmarks: each configuration, as JSON.
    #[wasm_bindgen(js_name = builtinConfigs)]
    pub fn builtin_configs(&self, name: &str) -> Vec<String> {
        ops::configs(name)
    }

    /// For tests and benchmarks.
    #[wasm_bindgen(js_name = forceConfig)]
    pub fn force_config(&self, name: &str, config: Option<usize>) {
        self.tuner.force(name, config);
    }
}
