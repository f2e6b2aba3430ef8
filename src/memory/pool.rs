//! Every GPU buffer of a runtime: lending, the lock, and giving idle ones back.
//!
//! `queue.writeBuffer` overtakes commands that are recorded but not submitted. So a recorded use locks its buffer
//! until the submit, and the lock survives recycling: a locked buffer takes no upload and is not destroyed.

use super::shelf::Shelf;
use super::size_class;
use crate::backend::Backend;
use crate::cause::Cause;
use crate::command::{GpuBuffer, Usage, round_to_word};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::rc::Rc;

/// For each usage, whatever the app's history.
const MAX_IDLE_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is about to take an upload.
    Unlocked,
    /// Only recorded commands will touch it, and they keep their order.
    Any,
}

#[derive(Default)]
pub struct Pool {
    shelves: [Shelf; 4],
    /// Each shelf's clock at the last ageing.
    aged_at: [u64; 4],
    all: FxHashMap<u64, Rc<GpuBuffer>>,
    locked: Vec<Rc<GpuBuffer>>,
    /// To be destroyed once they are unlocked.
    doomed: Vec<Rc<GpuBuffer>>,
    largest_buffer: u64,
    /// The id of the newest buffer that `clear` has destroyed.
    last_cleared: u64,
    pub bytes_locked: u64,
    pub peak_reserved: u64,
    pub created: u64,
}

impl Pool {
    pub fn set_largest_buffer(&mut self, bytes: u64) {
        self.largest_buffer = bytes & !3;
    }

    /// The size of the buffer that holds `bytes`. Only the class of the device's largest buffer is cut short.
    pub fn size_for(&self, bytes: u64) -> u64 {
        size_class::rounded(bytes).min(self.largest_buffer.max(round_to_word(bytes)))
    }

    pub fn shelf(&self, usage: Usage) -> &Shelf {
        &self.shelves[usage as usize]
    }

    pub fn bytes_reserved(&self) -> u64 {
        self.shelves.iter().map(|shelf| shelf.bytes_reserved).sum()
    }

    pub fn has_idle(&self) -> bool {
        self.shelves.iter().any(|shelf| shelf.bytes_idle() > 0)
    }

    pub fn locked_count(&self) -> u64 {
        self.locked.len() as u64
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Rc<GpuBuffer>> {
        self.all.values()
    }

    pub fn reuse(&mut self, backend: &mut dyn Backend, usage: Usage, size: u64, need: Need) -> Option<Rc<GpuBuffer>> {
        loop {
            let buffer = self.shelves[usage as usize].take(size, need == Need::Any)?;
            // The device's refusal may have arrived while the buffer was idle.
            if buffer.size >= size && !buffer.creation.has_failed() {
                self.shelves[usage as usize].lend(buffer.size);
                return Some(buffer);
            }
            self.destroy(backend, buffer);
        }
    }

    /// Gives back before it grows, and makes what room it can under `ceiling`.
    pub fn create(&mut self, backend: &mut dyn Backend, usage: Usage, size: u64, ceiling: u64) -> Rc<GpuBuffer> {
        let shelf = &mut self.shelves[usage as usize];
        shelf.note_miss(size);
        let keep = shelf.allowance().min(ceiling.saturating_sub(shelf.bytes_in_use + size));
        self.shrink(backend, usage, keep, u64::MAX, true);

        let (creation, verdict) = Cause::pending();
        let raw = backend.create_buffer(size, usage, verdict);
        self.created += 1;
        let buffer = Rc::new(GpuBuffer { id: self.created, size, usage, is_locked: Cell::new(false), creation, raw });
        self.all.insert(buffer.id, buffer.clone());
        self.shelves[usage as usize].bytes_reserved += size;
        self.shelves[usage as usize].lend(size);
        self.peak_reserved = self.peak_reserved.max(self.bytes_reserved());
        buffer
    }

    pub fn release(&mut self, backend: &mut dyn Backend, buffer: Rc<GpuBuffer>, is_reusable: bool) {
        if buffer.id <= self.last_cleared {
            return;
        }
        let usage = buffer.usage;
        self.shelves[usage as usize].bytes_in_use -= buffer.size;
        if is_reusable && !buffer.creation.has_failed() {
            self.shelves[usage as usize].put(buffer);
            self.shrink(backend, usage, MAX_IDLE_BYTES, u64::MAX, false);
        } else {
            self.destroy(backend, buffer);
        }
    }

    /// Returns whether the buffer was unlocked until now.
    pub fn lock(&mut self, buffer: &Rc<GpuBuffer>) -> bool {
        let is_new = !buffer.is_locked.replace(true);
        if is_new {
            self.bytes_locked += buffer.size;
            self.locked.push(buffer.clone());
        }
        is_new
    }

    /// After a submit.
    pub fn unlock_all(&mut self, backend: &mut dyn Backend) {
        self.locked.iter().for_each(|buffer| buffer.is_locked.set(false));
        for buffer in self.locked.drain(..) {
            self.shelves[Usage::Storage as usize].free_stranded(buffer.size);
        }
        self.bytes_locked = 0;
        for buffer in std::mem::take(&mut self.doomed) {
            self.destroy(backend, buffer);
        }
        self.shrink(backend, Usage::Storage, MAX_IDLE_BYTES, u64::MAX, false);
    }

    /// Destroys the buffers that have been idle since the last call.
    pub fn age(&mut self, backend: &mut dyn Backend) {
        for usage in [Usage::Storage, Usage::Parameters, Usage::Staging, Usage::Upload] {
            let shelf = &mut self.shelves[usage as usize];
            shelf.forget_history();
            let aged_at = std::mem::replace(&mut self.aged_at[usage as usize], shelf.clock);
            self.shrink(backend, usage, 0, aged_at, false);
        }
    }

    /// Destroys every idle buffer that is not locked.
    pub fn trim(&mut self, backend: &mut dyn Backend) {
        self.age(backend);
        self.age(backend);
    }

    /// Destroys every buffer, lent ones too. Releasing one of them later does nothing.
    pub fn clear(&mut self, backend: &mut dyn Backend) {
        self.all.values().for_each(|buffer| backend.destroy_buffer(buffer));
        let Pool { created, peak_reserved, .. } = *self;
        *self = Pool { created, last_cleared: created, peak_reserved, ..Pool::default() };
    }

    fn shrink(&mut self, backend: &mut dyn Backend, usage: Usage, keep: u64, arrived_by: u64, remember: bool) {
        while self.shelf(usage).bytes_idle() > keep
            && let Some(buffer) = self.shelves[usage as usize].evict(arrived_by, remember)
        {
            self.destroy(backend, buffer);
        }
    }

    fn destroy(&mut self, backend: &mut dyn Backend, buffer: Rc<GpuBuffer>) {
        if buffer.is_locked.get() {
            self.doomed.push(buffer);
        } else {
            self.shelves[buffer.usage as usize].bytes_reserved -= buffer.size;
            self.all.remove(&buffer.id);
            backend.destroy_buffer(&buffer);
        }
    }
}
