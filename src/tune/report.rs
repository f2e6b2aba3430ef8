//! What a search found.

use super::Author;
use crate::collect::Collect;
use crate::data::Value;
use crate::error;
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    Failed,
    WrongResult,
    Skipped,
}

impl Status {
    pub const ALL: [Status; 4] = [Status::Ok, Status::Failed, Status::WrongResult, Status::Skipped];
    pub const NAMES: [&str; 4] = ["ok", "failed", "wrong-result", "skipped"];
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// As `Tunable::describe` gave it.
    pub config: String,
    pub status: Status,
    pub ms: Option<f64>,
    pub reason: Option<String>,
}

impl Outcome {
    pub fn set(&mut self, status: Status, reason: &str) {
        (self.status, self.ms, self.reason) = (status, None, (!reason.is_empty()).then(|| reason.into()));
    }

    pub fn to_value(&self) -> Value {
        Value::record([
            ("config", self.config.as_str().into()),
            ("status", Status::NAMES[self.status as usize].into()),
            ("ms", self.ms.map_or(Value::Nothing, Value::Number)),
            ("reason", self.reason.as_deref().map_or(Value::Nothing, Value::from)),
        ])
    }
}

#[derive(Clone, Debug)]
pub struct Report {
    pub name: String,
    pub author: Author,
    pub best: usize,
    /// "measured", "cache" or "unmeasured".
    pub source: &'static str,
    /// In the order of the configurations.
    pub results: Vec<Outcome>,
}

impl Report {
    pub fn to_value(&self) -> Value {
        Value::record([
            ("name", self.name.as_str().into()),
            ("tunable", if let Author::App(number) = self.author { number.into() } else { Value::Nothing }),
            ("best", (self.best as u64).into()),
            ("source", self.source.into()),
            ("results", Value::List(self.results.iter().map(Outcome::to_value).collect_vec())),
        ])
    }
}

pub fn nothing_worked<'a>(name: &str, reasons: impl Iterator<Item = (&'a str, &'a str)>) -> Error {
    let lines = reasons.fold(String::new(), |lines, (config, reason)| lines + "\n  " + config + ": " + reason);
    error!(Tuning, "no configuration of \"{name}\" worked:{lines}")
}
