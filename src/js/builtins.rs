//! Calls on the built-ins. Their table is in `ops/`.

use super::Core;
use crate::data::Positional;
use crate::ops;
use js_sys::Function;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Core {
    /// The values are the buffers for the stand-in if there is one, the built-in's name, and then its own arguments.
    pub fn builtin(&self, at: usize, stand_in: Option<Function>) -> usize {
        self.host.answer_buffers(|| {
            let mut results = ops::Results::new();
            self.in_place_of(stand_in, at, |decoder| {
                let (name, arguments) = (decoder.value(), decoder.values());
                results = ops::call(&self.tuner, <&str>::deserialize(&name)?, Positional(&arguments))?;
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
