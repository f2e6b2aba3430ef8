//! The winners known on the current device.

use super::report::Outcome;
use super::{Author, Tunable, format};
use crate::collect::Collect;
use crate::data::Value;
use crate::runtime::KernelUse;
use crate::text::Key;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_ENTRIES: usize = 8192;
const MAX_CONFIRMATIONS: usize = 8;

pub struct Entry {
    pub name: String,
    pub key: String,
    pub winner: String,
    /// Fingerprints of the text of the winner's own kernels.
    pub kernels: Vec<u64>,
    pub results: Vec<Outcome>,
    /// No configuration was skipped for lack of time.
    pub is_complete: bool,
    /// False for what dry mode picked, which is never stored.
    pub is_measured: bool,
    /// The tunables whose winning kernels are known to be that text, and to compile here.
    pub confirmed_for: Vec<Author>,
    /// Where the winner was last found among the configurations.
    pub place: usize,
    pub age: u64,
}

/// Kernels of tunables within a tunable are left out: those change whenever the inner one is tuned.
pub fn fingerprints(kernels: &[KernelUse]) -> Vec<u64> {
    let mut fingerprints = Vec::new();
    for used in kernels.iter().filter(|used| !used.is_nested) {
        if !fingerprints.contains(&used.kernel.program.module.fingerprint) {
            fingerprints.push(used.kernel.program.module.fingerprint);
        }
    }
    fingerprints
}

impl Entry {
    pub fn was_measured_with(&self, kernels: &[KernelUse]) -> bool {
        let now = fingerprints(kernels);
        now.is_empty() == self.kernels.is_empty() && now.iter().all(|fingerprint| self.kernels.contains(fingerprint))
    }

    pub fn confirm(&mut self, author: Author) {
        self.confirmed_for.retain(|&known| known != author);
        self.confirmed_for.insert(0, author);
        self.confirmed_for.truncate(MAX_CONFIRMATIONS);
    }
}

/// The length keeps a name from running into its key.
fn id_of(name: &str, key: &str) -> String {
    Key::new("").number(name.len() as u64).text(":").text(name).text(":").text(key).0
}

#[derive(Default)]
pub struct Winners {
    device: String,
    entries: FxHashMap<Rc<str>, Entry>,
    changed: Vec<Rc<str>>,
    clock: u64,
}

impl Winners {
    pub fn move_to(&mut self, device: String) {
        if device != self.device {
            *self = Winners { device, ..Winners::default() };
        }
        self.entries.values_mut().for_each(|entry| entry.confirmed_for.clear());
    }

    pub fn get(&mut self, name: &str, key: &str) -> Option<&mut Entry> {
        if self.entries.is_empty() { None } else { self.entries.get_mut(&*id_of(name, key)) }
    }

    pub fn of(&mut self, call: &dyn Tunable) -> Option<&mut Entry> {
        self.get(call.name(), call.key())
    }

    fn put(&mut self, mut entry: Entry) -> Rc<str> {
        let id: Rc<str> = id_of(&entry.name, &entry.key).into();
        self.clock += 1;
        entry.age = self.clock;
        self.entries.insert(id.clone(), entry);
        if self.entries.len() > MAX_ENTRIES
            && let Some(oldest) = self.entries.iter().min_by_key(|(_, entry)| entry.age).map(|(id, _)| id.clone())
        {
            self.entries.remove(&oldest);
            self.changed.push(oldest);
        }
        id
    }

    pub fn insert(&mut self, entry: Entry) {
        let is_measured = entry.is_measured;
        let id = self.put(entry);
        if is_measured {
            self.changed.push(id);
        }
    }

    pub fn remove(&mut self, name: &str, key: &str) {
        let id: Rc<str> = id_of(name, key).into();
        if self.entries.remove(&id).is_some_and(|entry| entry.is_measured) {
            self.changed.push(id);
        }
    }

    pub fn import(&mut self, document: &Value) {
        for entry in format::read(document, &self.device) {
            self.put(entry);
        }
    }

    pub fn export(&self) -> Value {
        let mut entries: Vec<&Entry> = Vec::new();
        for entry in self.entries.values().filter(|entry| entry.is_measured) {
            entries.insert(entries.partition_point(|earlier| earlier.age < entry.age), entry);
        }
        format::write(&entries, &self.device)
    }

    pub fn take_changes(&mut self) -> Value {
        let change = |id: Rc<str>| {
            let document = self.entries.get(&id).map_or(Value::Nothing, |entry| format::write(&[entry], &self.device));
            Value::List(vec![format!("{} {id}", self.device).as_str().into(), document])
        };
        Value::List(std::mem::take(&mut self.changed).into_iter().map(change).collect_vec())
    }
}
