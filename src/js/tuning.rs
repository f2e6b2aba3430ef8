//! Exports for tunables, rehearsals and the tuning cache.

use super::convert::{caught, to_js};
use super::{Core, JsResult};
use crate::collect::Collect;
use crate::data::{Slice, Value};
use crate::error::Result;
use crate::ops;
use crate::tune::{self, Author, Controls, Report, Tolerance, Tunable};
use js_sys::{Function, Promise};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `face/tunable.ts`.
    pub type Call;

    #[wasm_bindgen(method)]
    fn describe(this: &Call, config: usize) -> String;
    #[wasm_bindgen(method, catch)]
    fn run(this: &Call, config: usize) -> Result<(), JsValue>;
    /// The tokens of a list of buffers.
    #[wasm_bindgen(method, catch)]
    fn returned(this: &Call) -> Result<Vec<f64>, JsValue>;
}

struct AppCall<'a> {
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
        let [buffers] = self.core.args(&self.call.returned().map_err(caught)?, &JsValue::UNDEFINED);
        buffers.list()?.iter().map(Value::buffer).try_collect_vec()
    }

    fn tolerance(&self) -> Tolerance {
        self.tolerance
    }
}

impl Core {
    /// `spec` has `name`, `number`, `count` and `tolerance`. `key` is the app's own as text, or else a list of `args`.
    fn app_call<'a>(&'a self, call: &'a Call, spec: &Value, key: &Value) -> Result<AppCall<'a>> {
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

/// `progress` gets the count done, the total, and if it is wanted the report so far.
fn controls(options: &Value, progress: Function) -> Result<Controls> {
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

#[wasm_bindgen]
impl Core {
    /// Tokens: the spec.
    #[wasm_bindgen(js_name = checkTunable)]
    pub fn check_tunable(&self, tokens: &[f64], objects: &JsValue) -> JsResult {
        let [spec] = &self.args(tokens, objects);
        self.js(self.app_call(JsValue::UNDEFINED.unchecked_ref(), spec, &Value::Nothing).map(drop))
    }

    /// Tokens: the spec, the key.
    #[wasm_bindgen(js_name = runTunable)]
    pub fn run_tunable(&self, call: &Call, tokens: &[f64], objects: &JsValue) -> JsResult {
        let [spec, key] = &self.args(tokens, objects);
        self.js(self.app_call(call, spec, key).and_then(|call| self.tuner.run(&call)).map(drop))
    }

    /// Tokens: the spec, the key.
    #[wasm_bindgen(js_name = bestConfig)]
    pub fn best_config(&self, call: &Call, tokens: &[f64], objects: &JsValue) -> JsResult<Option<usize>> {
        let [spec, key] = &self.args(tokens, objects);
        self.js(self.app_call(call, spec, key).and_then(|call| self.tuner.best(&call)))
    }

    /// Tokens: the spec, the key, the options.
    pub fn tune(&self, call: &Call, progress: Function, tokens: &[f64], objects: &JsValue) -> JsResult<Promise> {
        let [spec, key, options] = &self.args(tokens, objects);
        let start = || self.tuner.tune(&self.app_call(call, spec, key)?, controls(options, progress)?);
        let report = self.js(start())?;
        Ok(self.host.promise(Box::pin(async { Ok(to_js(&report.await?.to_value())) })))
    }

    /// Tokens: the options for tuning, or nothing for no tuning.
    pub fn rehearse(
        &self,
        body: &Function,
        progress: Function,
        tokens: &[f64],
        objects: &JsValue,
    ) -> JsResult<Promise> {
        let [options] = &self.args(tokens, objects);
        let tuning = self.js((!options.is_nothing()).then(|| controls(options, progress)).transpose())?;
        let mut body = || body.call0(&JsValue::UNDEFINED).map(drop).map_err(caught);
        let rehearsed = self.js(self.tuner.rehearse(&mut body, tuning))?;
        Ok(self.host.promise(Box::pin(async {
            let rehearsed = rehearsed.await?;
            Ok(to_js(&Value::record([
                ("launches", rehearsed.launches.into()),
                ("peakBytes", rehearsed.peak_bytes.into()),
                ("tuned", Value::List(rehearsed.tuned.iter().map(Report::to_value).collect_vec())),
            ])))
        })))
    }

    #[wasm_bindgen(js_name = tuningIdentity)]
    pub fn tuning_identity(&self) -> String {
        self.runtime.properties().identity()
    }

    /// Tokens: a parsed document.
    #[wasm_bindgen(js_name = importTuning)]
    pub fn import_tuning(&self, tokens: &[f64], objects: &JsValue) {
        let [document] = &self.args(tokens, objects);
        self.tuner.import(document);
    }

    #[wasm_bindgen(js_name = exportTuning)]
    pub fn export_tuning(&self) -> JsValue {
        to_js(&self.tuner.export())
    }

    #[wasm_bindgen(js_name = takeTuningChanges)]
    pub fn take_tuning_changes(&self) -> JsValue {
        to_js(&self.tuner.take_changes())
    }

    #[wasm_bindgen(js_name = builtinConfigs)]
    pub fn builtin_configs(&self, name: &str) -> JsValue {
        to_js(&Value::List(ops::configs(name).iter().map(|config| config.as_str().into()).collect_vec()))
    }

    #[wasm_bindgen(js_name = forceConfig)]
    pub fn force_config(&self, name: &str, config: Option<usize>) {
        self.tuner.force(name, config);
    }
}
