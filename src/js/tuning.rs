//! Calls on tunables and rehearsals.

use super::Core;
use super::host::caught;
use crate::backend::webgpu::to_js;
use crate::data::{Slice, Value};
use crate::error::Result;
use crate::tune::{self, Author, Controls, Report, Tolerance, Tunable};
use js_sys::{Function, Promise};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `face/tuning/tunable.ts`.
    pub type Call;

    #[wasm_bindgen(method)]
    fn describe(this: &Call, config: usize) -> String;
    #[wasm_bindgen(method, catch)]
    fn run(this: &Call, config: usize) -> Result<(), JsValue>;
    /// Where the tokens of the buffers begin in the channel.
    #[wasm_bindgen(method, catch)]
    fn returned(this: &Call) -> Result<usize, JsValue>;
}

pub struct AppCall<'a> {
    core: &'a Core,
    call: &'a Call,
    name: String,
    number: u64,
    key: String,
    count: usize,
    tolerance: Tolerance,
}

impl Tunable for AppCall<'_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn author(&self) -> Author {
        Author::App(self.number)
    }

    fn key(&self) -> &str {
        &self.key
    }

    fn config_count(&self) -> usize {
        self.count
    }

    fn describe(&self, config: usize) -> String {
        self.call.describe(config)
    }

    fn run(&self, config: usize) -> Result<()> {
        self.call.run(config).map_err(caught)
    }

    fn returned(&self) -> Result<Vec<Slice>> {
        self.core.channel.values(self.call.returned().map_err(caught)?).iter().map(Value::buffer).collect()
    }

    fn tolerance(&self) -> Tolerance {
        self.tolerance
    }
}

/// `progress` gets the count done, the total, and if it is wanted the report so far.
fn controls(options: &Value, progress: &JsValue) -> Result<Controls> {
    let progress: Function = progress.clone().unchecked_into();
    let wants_report = !options.get("onResults").is_nothing();
    let tell = move |report: &Report, done: usize| {
        let so_far = if wants_report { to_js(&report.to_value()) } else { JsValue::UNDEFINED };
        progress
            .call3(&JsValue::UNDEFINED, &done.into(), &report.results.len().into(), &so_far)
            .map(drop)
            .map_err(caught)
    };
    Controls::parse(options, Rc::new(tell))
}

impl Core {
    /// `spec` has `name`, `number`, `count` and `tolerance`. `key` is the app's own as text, or else a list of `args`.
    fn app_call<'a>(&'a self, call: &'a Call, values: &[Value]) -> Result<AppCall<'a>> {
        let (spec, key) = (&values[0], &values[1]);
        let count = spec.required("count", Value::ceiling)?;
        tune::check_config_count(count)?;
        Ok(AppCall {
            core: self,
            call,
            name: spec.required("name", Value::text)?.into(),
            number: spec.required("number", Value::count)?,
            key: if let Value::Text(key) = key { key.to_string() } else { tune::default_key(key) },
            count: count as usize,
            tolerance: spec.required("tolerance", Tolerance::parse)?,
        })
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTunable)]
    pub fn check_tunable(&self, at: usize) {
        self.host.answer(|| self.app_call(JsValue::UNDEFINED.unchecked_ref(), &self.channel.values(at)).map(drop));
    }

    #[wasm_bindgen(js_name = runTunable)]
    pub fn run_tunable(&self, at: usize, call: &Call) {
        self.host.answer(|| self.tuner.run(&self.app_call(call, &self.channel.values(at))?).map(drop));
    }

    #[wasm_bindgen(js_name = bestConfig)]
    pub fn best_config(&self, at: usize, call: &Call) -> Option<usize> {
        self.host.answer(|| self.tuner.best(&self.app_call(call, &self.channel.values(at))?))
    }

    pub fn tune(&self, at: usize, call: &Call, progress: &JsValue) -> Promise {
        let values = self.channel.values(at);
        self.host.answer_later(|| {
            let report = self.tuner.tune(&self.app_call(call, &values)?, controls(&values[2], progress)?)?;
            Ok(async { Ok(report.await?.to_value()) })
        })
    }

    /// The value is the options for tuning, or nothing for no tuning.
    pub fn rehearse(&self, at: usize, body: &Function, progress: &JsValue) -> Promise {
        let options = &self.channel.values(at)[0];
        self.host.answer_later(|| {
            let tuning = (!options.is_nothing()).then(|| controls(options, progress)).transpose()?;
            let rehearsed =
                self.tuner.rehearse(&mut || body.call0(&JsValue::UNDEFINED).map(drop).map_err(caught), tuning)?;
            Ok(async {
                let rehearsed = rehearsed.await?;
                Ok(Value::record([
                    ("launches", rehearsed.launches.into()),
                    ("peakBytes", rehearsed.peak_bytes.into()),
                    ("tuned", Value::List(rehearsed.tuned.iter().map(Report::to_value).collect())),
                ]))
            })
        })
    }

    #[wasm_bindgen(js_name = tuningIdentity)]
    pub fn tuning_identity(&self) -> String {
        self.runtime.properties().identity()
    }

    #[wasm_bindgen(js_name = importTuning)]
    pub fn import_tuning(&self, at: usize) {
        self.tuner.import(&self.channel.values(at)[0]);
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
