//! The stored form of tuning results, exported or in IndexedDB. `docs/tuning-cache.md` describes it. Every
//! document that a release has written must stay readable, and `tests/fixtures` holds some.

use super::report::Outcome;
use crate::data::Lenient;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const FORMAT: &str = "sluice-tuning";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Document {
    format: String,
    version: u64,
    #[serde(deserialize_with = "sound_entries")]
    entries: Vec<Entry>,
}

/// The result of tuning one key of one tunable on one device.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub device: String,
    pub name: String,
    pub key: String,
    /// As `Tunable::describe` gave it.
    pub winner: String,
    /// The WGSL texts with which the winner was verified.
    pub kernels: Vec<Fingerprint>,
    /// The app's snippets, such as the statements of `elementwise`, with which the winner was verified. Release 0.1.0
    /// did not write this field, and listed the WGSL that it generated around the statements under `kernels`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statements: Option<Vec<Fingerprint>>,
    /// No configuration was skipped for lack of time.
    #[serde(rename = "complete")]
    pub is_complete: bool,
    /// The budget that cut the search short. Release 0.1.0 did not write this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_ms: Option<f64>,
    pub results: Vec<Outcome>,
}

impl Document {
    pub(super) fn new(entries: Vec<Entry>) -> Document {
        Document { format: FORMAT.into(), version: VERSION, entries }
    }

    /// A document of a later version has no entries that this release can trust.
    pub(super) fn into_entries(self) -> Vec<Entry> {
        if self.format == FORMAT && self.version == VERSION { self.entries } else { Vec::new() }
    }
}

/// Passes over damaged entries, so that each of them costs only itself.
fn sound_entries<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Entry>, D::Error> {
    Ok(Vec::<Lenient<Entry>>::deserialize(list)?.into_iter().filter_map(|entry| entry.0).collect())
}

/// A hash of some text. It is stored in hexadecimal, because a JSON number cannot hold 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub u64);

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(digits: D) -> Result<Fingerprint, D::Error> {
        u64::from_str_radix(&String::deserialize(digits)?, 16).map(Fingerprint).map_err(D::Error::custom)
    }
}
