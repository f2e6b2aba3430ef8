//! Calls on tunables and rehearsals.

use super::Core;
use super::calls::Answer;
use super::convert::caught;
use crate::collect::Collect;
use crate::data::{Slice, Value, to_js};
use crate::error::Result;
use crate::tune::{self, Author, Controls, Report, Tolerance, Tunable};
use js_sys::Function;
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
        let [buffers, ..] = &self.core.args(&self.call.returned().map_err(caught)?, &JsValue::UNDEFINED);
        buffers.list()?.iter().map(Value::buffer).try_collect_vec()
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
    pub(super) fn app_call<'a>(&'a self, call: &'a JsValue, spec: &Value, key: &Value) -> Result<AppCall<'a>> {
        let count = spec.required("count", Value::ceiling)?;
        tune::check_config_count(count)?;
        Ok(AppCall {
            core: self,
            call: call.unchecked_ref(),
            name: spec.required("name", Value::text)?.into(),
            number: spec.required("number", Value::count)?,
            key: if let Value::Text(key) = key { key.to_string() } else { tune::default_key(key) },
            count: count as usize,
            tolerance: spec.required("tolerance", Tolerance::parse)?,
        })
    }

    pub(super) fn tune(&self, call: &AppCall, options: &Value, progress: &JsValue) -> Result<Answer> {
        let report = self.tuner.tune(call, controls(options, progress)?)?;
        Ok(Box::pin(async { Ok(report.await?.to_value()) }))
    }

    /// `options` are those for tuning, or nothing for no tuning.
    pub(super) fn rehearse(&self, body: &JsValue, options: &Value, progress: &JsValue) -> Result<Answer> {
        let tuning = (!options.is_nothing()).then(|| controls(options, progress)).transpose()?;
        let mut body = || body.unchecked_ref::<Function>().call0(&JsValue::UNDEFINED).map(drop).map_err(caught);
        let rehearsed = self.tuner.rehearse(&mut body, tuning)?;
        Ok(Box::pin(async {
            let rehearsed = rehearsed.await?;
            Ok(Value::record([
                ("launches", rehearsed.launches.into()),
                ("peakBytes", rehearsed.peak_bytes.into()),
                ("tuned", Value::List(rehearsed.tuned.iter().map(Report::to_value).collect_vec())),
            ]))
        }))
    }
}
