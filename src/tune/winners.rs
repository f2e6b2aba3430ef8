//! The winners known on the current device.

use super::Author;
use super::format::{Document, Entry};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_WINNERS: usize = 8192;
/// An app that makes its tunable anew for each call would otherwise add a user every time.
const MAX_USERS: usize = 8;

pub struct Winner {
    pub entry: Entry,
    /// False for what dry mode picked, which is never stored.
    pub is_measured: bool,
    /// The latest first.
    users: RefCell<Vec<User>>,
    /// Its place in the order in which the winners came.
    serial: u64,
}

/// A tunable that has been seen to launch a text which the winner was verified with, so the entry is not outdated.
#[derive(Clone, Copy)]
pub struct User {
    pub author: Author,
    /// The winner's place among this tunable's configurations.
    pub config: usize,
    /// The winner's kernels have compiled on this device.
    pub is_ready: bool,
}

impl Winner {
    pub fn user(&self, author: Author) -> Option<User> {
        self.users.borrow().iter().find(|user| user.author == author).copied()
    }

    pub fn note_user(&self, user: User) {
        let mut users = self.users.borrow_mut();
        users.retain(|known| known.author != user.author);
        users.insert(0, user);
        users.truncate(MAX_USERS);
    }
}

/// A record to write to IndexedDB, or with no document to delete from it.
#[derive(Serialize)]
pub struct Change {
    key: String,
    document: Option<Document>,
}

#[derive(Default)]
pub struct Winners {
    device: String,
    /// By name and then by key, so that a call need not make its key unless some winner has its name.
    by_name: FxHashMap<String, FxHashMap<String, Rc<Winner>>>,
    by_serial: BTreeMap<u64, Rc<Winner>>,
    last_serial: u64,
    /// The names and keys whose stored records are out of date.
    changed: Vec<(String, String)>,
}

impl Winners {
    pub fn move_to(&mut self, device: String) {
        if device != self.device {
            *self = Winners { device, ..Winners::default() };
        }
        self.by_serial.values().for_each(|winner| winner.users.borrow_mut().clear());
    }

    pub fn device(&self) -> &str {
        &self.device
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn get(&self, name: &str, key: &str) -> Option<Rc<Winner>> {
        self.by_name.get(name)?.get(key).cloned()
    }

    pub fn insert(&mut self, entry: Entry, is_measured: bool) -> Rc<Winner> {
        if is_measured {
            self.changed.push((entry.name.clone(), entry.key.clone()));
        }
        self.add(entry, is_measured)
    }

    pub fn remove(&mut self, winner: &Winner) {
        let Entry { name, key, .. } = &winner.entry;
        // The app's `run` may have replaced or removed it since it was looked up.
        if self.by_serial.remove(&winner.serial).is_none() {
            return;
        }
        if let Some(by_key) = self.by_name.get_mut(name) {
            by_key.remove(key);
            if by_key.is_empty() {
                self.by_name.remove(name);
            }
        }
        if winner.is_measured {
            self.changed.push((name.clone(), key.clone()));
        }
    }

    fn add(&mut self, entry: Entry, is_measured: bool) -> Rc<Winner> {
        self.last_serial += 1;
        let winner = Rc::new(Winner { entry, is_measured, users: RefCell::default(), serial: self.last_serial });
        let by_key = self.by_name.entry(winner.entry.name.clone()).or_default();
        if let Some(replaced) = by_key.insert(winner.entry.key.clone(), winner.clone()) {
            self.by_serial.remove(&replaced.serial);
        }
        self.by_serial.insert(winner.serial, winner.clone());
        if self.by_serial.len() > MAX_WINNERS
            && let Some(oldest) = self.by_serial.values().next().cloned()
        {
            self.remove(&oldest);
        }
        winner
    }

    pub fn import(&mut self, document: Document) {
        for entry in document.into_entries() {
            if entry.device == self.device {
                self.add(entry, true);
            }
        }
    }

    pub fn export(&self) -> Document {
        let measured = self.by_serial.values().filter(|winner| winner.is_measured);
        Document::new(measured.map(|winner| winner.entry.clone()).collect())
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        let changed = std::mem::take(&mut self.changed);
        let change = |(name, key): (String, String)| Change {
            // The length keeps a name from running into its key.
            key: format!("{} {}:{name}:{key}", self.device, name.len()),
            document: self.get(&name, &key).map(|winner| Document::new(vec![winner.entry.clone()])),
        };
        changed.into_iter().map(change).collect()
    }
}
