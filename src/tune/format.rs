//! The stored form of tuning results, exported or in IndexedDB. `docs/tuning.md` describes it. Every version that
//! has been released must stay readable: `tests/fixtures` holds one document of each.

use super::report::{Outcome, Status};
use super::winners::Entry;
use crate::collect::Collect;
use crate::data::Value;
use crate::error::Result;

const FORMAT: &str = "sluice-tuning";
const VERSION: u64 = 1;

pub fn write(entries: &[&Entry], device: &str) -> Value {
    let entry = |entry: &&Entry| {
        let kernels = entry.kernels.iter().map(|fingerprint| format!("{fingerprint:016x}").as_str().into());
        Value::record([
            ("device", device.into()),
            ("name", entry.name.as_str().into()),
            ("key", entry.key.as_str().into()),
            ("winner", entry.winner.as_str().into()),
            ("kernels", Value::List(kernels.collect_vec())),
            ("complete", entry.is_complete.into()),
            ("results", Value::List(entry.results.iter().map(Outcome::to_value).collect_vec())),
        ])
    };
    let entries = Value::List(entries.iter().map(entry).collect_vec());
    Value::record([("format", FORMAT.into()), ("version", VERSION.into()), ("entries", entries)])
}

/// The sound entries for one device. A document of a later version has none that this one can trust.
pub fn read(document: &Value, device: &str) -> Vec<Entry> {
    let is_ours =
        document.get("format").one_of(&[FORMAT]).is_ok() && document.get("version").count().ok() == Some(VERSION);
    let entries = document.get("entries").list().ok().filter(|_| is_ours).unwrap_or_default();
    let ours = entries.iter().filter(|entry| entry.get("device").one_of(&[device]).is_ok());
    ours.filter_map(|entry| read_entry(entry).ok()).collect_vec()
}

fn read_entry(entry: &Value) -> Result<Entry> {
    let text = |name| entry.get(name).text().map(String::from);
    let fingerprint = |item: &Value| u64::from_str_radix(item.text()?, 16).map_err(|_| item.mismatch("a fingerprint"));
    Ok(Entry {
        name: text("name")?,
        key: text("key")?,
        winner: text("winner")?,
        kernels: entry.get("kernels").list()?.iter().map(fingerprint).try_collect_vec()?,
        results: entry.get("results").list()?.iter().map(read_outcome).try_collect_vec()?,
        is_complete: entry.get("complete").flag()?,
        is_measured: true,
        confirmed_for: Vec::new(),
        place: 0,
        age: 0,
    })
}

fn read_outcome(outcome: &Value) -> Result<Outcome> {
    Ok(Outcome {
        config: outcome.get("config").text()?.into(),
        status: Status::ALL[outcome.get("status").one_of(&Status::NAMES)?],
        ms: outcome.optional("ms", Value::number)?,
        reason: outcome.optional("reason", Value::text)?.map(String::from),
    })
}
