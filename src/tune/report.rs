//! What a search found.

use super::Author;
use crate::error;
use crate::error::Error;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub name: String,
    /// The face finds the app's configurations again by the tunable's number.
    #[serde(rename = "tunable", serialize_with = "number_of")]
    pub author: Author,
    /// A place in `results`.
    pub best: usize,
    pub source: Source,
    /// In the order of the configurations.
    pub results: Vec<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Measured,
    Cache,
    /// With no GPU, the first configuration that works was taken.
    Unmeasured,
}

/// How one configuration fared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// As `Tunable::describe` gave it.
    pub config: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Failed,
    WrongResult,
    Skipped,
}

impl Outcome {
    /// A configuration that is still to have its turn.
    pub fn waiting(config: String) -> Outcome {
        Outcome { config, status: Status::Skipped, ms: None, reason: None }
    }

    pub fn accept(&mut self, ms: Option<f64>) {
        (self.status, self.ms, self.reason) = (Status::Ok, ms, None);
    }

    pub fn rule_out(&mut self, status: Status, reason: &str) {
        (self.status, self.ms, self.reason) = (status, None, Some(reason.into()));
    }
}

impl Report {
    pub(super) fn place_of(&self, config: &str) -> Option<usize> {
        self.results.iter().position(|result| result.config == config)
    }

    pub(super) fn nothing_worked(&self) -> Error {
        let reasons = self.results.iter().map(|it| (&*it.config, it.reason.as_deref().unwrap_or("skipped")));
        nothing_worked(&self.name, reasons)
    }
}

/// `reasons` has each configuration, and why it did not work.
pub fn nothing_worked<'a>(name: &str, reasons: impl Iterator<Item = (&'a str, &'a str)>) -> Error {
    let lines: String = reasons.flat_map(|(config, reason)| ["\n  ", config, ": ", reason]).collect();
    error!(Tuning, "no configuration of \"{name}\" worked:{lines}")
}

fn number_of<S: Serializer>(author: &Author, serializer: S) -> Result<S::Ok, S::Error> {
    match author {
        Author::App(number) => serializer.serialize_some(number),
        Author::Builtin => serializer.serialize_none(),
    }
}
