//! Calls on tunables, rehearsals and the tuning cache.

mod app_call;

use super::Core;
use super::host::caught;
use crate::backend::webgpu::to_js;
use crate::cache::fingerprint;
use crate::data::Value;
use crate::error::Result;
use crate::tune::{Controls, Document, Report, check_config_count};
use app_call::{AppCall, Call, Spec};
use js_sys::{Function, Promise};
use serde::de::{Error, IgnoredAny, Unexpected};
use serde::{Deserialize, Deserializer};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// In UTF-8. Stored keys depend on it, so it must not change.
const MAX_READABLE_KEY_BYTES: usize = 256;

/// The face checks and calls the signal and the callbacks.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct TuneOptions {
    #[serde(deserialize_with = "budget")]
    budget_ms: Option<f64>,
    force: bool,
    signal: IgnoredAny,
    on_progress: IgnoredAny,
    on_results: Option<IgnoredAny>,
}

/// `Infinity` is the same as no budget.
fn budget<'de, D: Deserializer<'de>>(given: D) -> Result<Option<f64>, D::Error> {
    match f64::deserialize(given)? {
        ms if ms >= 0.0 => Ok(ms.is_finite().then_some(ms)),
        ms => Err(D::Error::invalid_value(Unexpected::Float(ms), &"a non-negative number")),
    }
}

/// `progress` gets the count that is done, the total, and for `onResults` the report so far.
fn controls(options: &Value, progress: Function) -> Result<Controls> {
    let TuneOptions { budget_ms, force, on_results, .. } = TuneOptions::deserialize(options)?;
    let tell = move |report: &Report, done: usize| {
        let so_far = if on_results.is_some() { to_js(report) } else { JsValue::UNDEFINED };
        let told = progress.call3(&JsValue::UNDEFINED, &done.into(), &report.results.len().into(), &so_far);
        told.map(drop).map_err(caught)
    };
    Ok(Controls { budget_ms, force, progress: Rc::new(tell) })
}

/// The calls on a tunable have its `Spec` as their first values.
#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTunable)]
    pub fn check_tunable(&self, at: usize) {
        self.host.answer(|| check_config_count(Spec::read(&self.channel.values(at))?.config_count as u64));
    }

    #[wasm_bindgen(js_name = runTunable)]
    pub fn run_tunable(&self, at: usize, call: &Call) {
        let values = self.channel.values(at);
        self.host.answer(|| self.tuner.run(&AppCall::new(&self.channel, call, &values)?).map(drop));
    }

    #[wasm_bindgen(js_name = bestConfig)]
    pub fn best_config(&self, at: usize, call: &Call) -> Option<usize> {
        let values = self.channel.values(at);
        self.host.answer(|| self.tuner.best(&AppCall::new(&self.channel, call, &values)?))
    }

    /// The last value is the options.
    pub fn tune(&self, at: usize, call: &Call, progress: Function) -> Promise {
        let values = self.channel.values(at);
        let (options, spec) = values.split_last().expect("the face gives the options");
        let tune = || self.tuner.tune(&AppCall::new(&self.channel, call, spec)?, controls(options, progress)?);
        self.host.answer_later(tune)
    }

    /// The value is the options for tuning, or nothing for no tuning.
    pub fn rehearse(&self, at: usize, body: &Function, progress: Function) -> Promise {
        let options = &self.channel.values(at)[0];
        self.host.answer_later(|| {
            let tuning = (!options.is_nothing()).then(|| controls(options, progress)).transpose()?;
            self.tuner.rehearse(&mut || body.call0(&JsValue::UNDEFINED).map(drop).map_err(caught), tuning)
        })
    }

    /// Finishes the text that `face/tuning/default-key.ts` makes: a long one is replaced by its hash.
    #[wasm_bindgen(js_name = defaultKey)]
    pub fn default_key(&self, outline: String) -> String {
        if outline.len() <= MAX_READABLE_KEY_BYTES {
            outline
        } else {
            format!("{:016x}", fingerprint(outline.as_bytes()))
        }
    }

    #[wasm_bindgen(js_name = tuningIdentity)]
    pub fn tuning_identity(&self) -> String {
        self.runtime.properties().identity()
    }

    /// The value is a parsed document. Anything else is ignored, because damaged tuning only costs speed.
    #[wasm_bindgen(js_name = importTuning)]
    pub fn import_tuning(&self, at: usize) {
        if let Ok(document) = Document::deserialize(&self.channel.values(at)[0]) {
            self.tuner.import(document);
        }
    }

    #[wasm_bindgen(js_name = exportTuning)]
    pub fn export_tuning(&self) -> JsValue {
        to_js(&self.tuner.export())
    }

    #[wasm_bindgen(js_name = takeTuningChanges)]
    pub fn take_tuning_changes(&self) -> JsValue {
        to_js(&self.tuner.take_changes())
    }
}
