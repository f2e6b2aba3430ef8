//! The two exports through which plain values pass. wasm-bindgen writes a shim and glue for each export, so one for
//! each call would add kilobytes.

use super::{Core, JsResult, buffers, trace};
use crate::cause::Task;
use crate::collect::Collect;
use crate::data::{Value, to_js};
use crate::error::Result;
use crate::{fail, ops};
use js_sys::Promise;
use wasm_bindgen::prelude::*;

/// The calls that answer at once.
#[wasm_bindgen]
pub enum Method {
    Allocate = "allocate",
    Upload = "upload",
    Write = "write",
    Fill = "fill",
    CopyFrom = "copyFrom",
    View = "view",
    Cast = "cast",
    Clone = "clone",
    SetLabel = "setLabel",
    Expose = "expose",
    EndScope = "endScope",
    LiveBuffers = "liveBuffers",
    PoolBuffers = "poolBuffers",
    Properties = "properties",
    Stats = "stats",
    Flush = "flush",
    BeginTrace = "beginTrace",
    Lose = "lose",
    EntryPoints = "entryPoints",
    Kernel = "kernel",
    Launch = "launch",
    Pack = "pack",
    Unpack = "unpack",
    Builtin = "builtin",
    CheckTunable = "checkTunable",
    RunTunable = "runTunable",
    BestConfig = "bestConfig",
    TuningIdentity = "tuningIdentity",
    ImportTuning = "importTuning",
    ExportTuning = "exportTuning",
    TakeTuningChanges = "takeTuningChanges",
    BuiltinConfigs = "builtinConfigs",
    ForceConfig = "forceConfig",
}

/// The calls that wait for the GPU.
#[wasm_bindgen]
pub enum Wait {
    Read = "read",
    Sync = "sync",
    EndTrace = "endTrace",
    Compile = "compile",
    Tune = "tune",
    Rehearse = "rehearse",
    Recover = "recover",
}

pub type Answer = Task<Result<Value>>;

/// `tokens` and `objects` are up to four values. `subject` and `callback` pass as they are: a kernel's number, a
/// module's text, a device, or the app's code.
#[wasm_bindgen]
impl Core {
    pub fn call(
        &self,
        method: Method,
        tokens: &[f64],
        objects: &JsValue,
        subject: &JsValue,
        callback: &JsValue,
    ) -> JsResult<JsValue> {
        self.js(self.answer(method, &self.args(tokens, objects), subject, callback)).map(|answer| to_js(&answer))
    }

    pub fn start(
        &self,
        wait: Wait,
        tokens: &[f64],
        objects: &JsValue,
        subject: &JsValue,
        callback: &JsValue,
    ) -> JsResult<Promise> {
        let answer = self.js(self.answer_later(wait, &self.args(tokens, objects), subject, callback))?;
        Ok(self.host.promise(Box::pin(async { Ok(to_js(&answer.await?)) })))
    }
}

impl Core {
    fn answer(&self, method: Method, args: &[Value; 4], subject: &JsValue, callback: &JsValue) -> Result<Value> {
        let (Core { runtime, tuner, .. }, [first, second, third, _]) = (self, args);
        match method {
            Method::Write => buffers::write(runtime, first.buffer()?, second, third)?,
            Method::Fill => buffers::fill(runtime, first.buffer()?, second)?,
            Method::CopyFrom => buffers::copy_from(runtime, first.buffer()?, second, third)?,
            Method::SetLabel => runtime.set_label(&first.buffer()?, second.text()?),
            Method::EndScope => buffers::end_scope(runtime, first),
            Method::Flush => runtime.flush()?,
            Method::Lose => runtime.lose(first.text()?),
            Method::CheckTunable => drop(self.app_call(subject, first, second)?),
            Method::RunTunable => drop(tuner.run(&self.app_call(subject, first, second)?)?),
            Method::ImportTuning => tuner.import(first),
            Method::ForceConfig => tuner.force(first.text()?, second.count().ok().map(|config| config as usize)),
            _ => return self.query(method, args, subject, callback),
        }
        Ok(Value::Nothing)
    }

    fn query(&self, method: Method, args: &[Value; 4], subject: &JsValue, callback: &JsValue) -> Result<Value> {
        let (Core { runtime, tuner, .. }, [first, second, third, _]) = (self, args);
        Ok(match method {
            Method::Allocate => buffers::allocate(runtime, first, second, third)?.into(),
            Method::Upload => runtime.upload(buffers::host_array(first)?)?.into(),
            Method::View => buffers::view(runtime, first.buffer()?, second, third)?.into(),
            Method::Cast => buffers::cast(runtime, first.buffer()?, second)?.into(),
            Method::Clone => runtime.clone_handle(&first.buffer()?)?.into(),
            Method::Expose => buffers::expose(runtime, first.buffer()?)?,
            Method::LiveBuffers => runtime.live_buffers(),
            Method::PoolBuffers => runtime.pool_buffers(),
            Method::Properties => runtime.properties().to_value(),
            Method::Stats => runtime.stats().to_value(),
            Method::BeginTrace => runtime.begin_trace()?.into(),
            Method::EntryPoints => self.entry_points(subject)?,
            Method::Kernel => self.kernel(subject, first)?,
            Method::Launch => self.launch(subject, first, second, callback)?.into(),
            Method::Pack => self.pack(subject, first.text()?, second)?,
            Method::Unpack => self.unpack(subject, first.text()?, second)?,
            Method::Builtin => self.builtin(args, callback)?,
            Method::BestConfig => match tuner.best(&self.app_call(subject, first, second)?)? {
                Some(config) => (config as u32).into(),
                None => Value::Nothing,
            },
            Method::TuningIdentity => runtime.properties().identity().as_str().into(),
            Method::ExportTuning => tuner.export(),
            Method::TakeTuningChanges => tuner.take_changes(),
            Method::BuiltinConfigs => {
                ops::configs(first.text()?).iter().map(|it| it.as_str().into()).collect_vec().into()
            }
            _ => fail!(Internal, "there is no such call"),
        })
    }

    fn answer_later(&self, wait: Wait, args: &[Value; 4], subject: &JsValue, callback: &JsValue) -> Result<Answer> {
        let (runtime, [first, second, third, _]) = (&self.runtime, args);
        let done = match wait {
            Wait::Read => runtime.read(&first.buffer()?, buffers::host_array(second)?)?,
            Wait::Sync => runtime.sync()?,
            Wait::Recover => self.recover(subject.clone(), first.clone(), second.clone()),
            Wait::EndTrace => return Ok(trace::end(runtime, first.count()? as u32)),
            Wait::Compile => return self.compile(subject, first),
            Wait::Tune => return self.tune(&self.app_call(subject, first, second)?, third, callback),
            Wait::Rehearse => return self.rehearse(subject, first, callback),
            _ => fail!(Internal, "there is no such call"),
        };
        Ok(Box::pin(async { done.await.map(|()| Value::Nothing) }))
    }
}
