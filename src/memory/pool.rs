//! Every GPU buffer of a runtime: lending, the lock, and giving idle ones back.
//!
//! `queue.writeBuffer` overtakes commands that are recorded but not submitted. So a recorded use locks its buffer
//! until the submit, and the lock survives recycling: a locked buffer takes no upload and is not destroyed.

use super::shelf::Shelf;
use super::size_class;
use crate::backend::Backend;
use crate::cause::Cause;
use crate::command::{APP_OBJECT, GpuBuffer, Usage, round_to_word};
use crate::data::TextureInfo;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

/// The most idle memory that the pool keeps for each usage, however much the app has used before.
const MAX_IDLE_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is about to take an upload.
    Unlocked,
    /// Only recorded commands will touch it, and they keep their order.
    Any,
}

/// What the pool is asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub usage: Usage,
    /// From `Pool::size_for`.
    pub size: u64,
    /// None for a buffer.
    pub texture: Option<&'a Rc<TextureInfo>>,
}

#[derive(Default)]
pub struct Pool {
    /// There is one for each `Usage`.
    shelves: [Shelf; 4],
    /// Each shelf's clock at the last ageing.
    aged_at: [u64; 4],
    all: FxHashMap<u64, Rc<GpuBuffer>>,
    locked: Vec<Rc<GpuBuffer>>,
    /// Those of the locked that are the app's. The lock must outlast the handles, as the object may be wrapped again.
    locked_wrapped: FxHashMap<u64, Rc<GpuBuffer>>,
    /// To be destroyed once they are unlocked.
    to_destroy: Vec<Rc<GpuBuffer>>,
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

    /// Lends an idle buffer, if there is one that suits.
    pub fn reuse(&mut self, backend: &mut dyn Backend, request: Request, need: Need) -> Option<Rc<GpuBuffer>> {
        let Request { usage, size, texture } = request;
        loop {
            let buffer = self.shelves[usage as usize].take(size, texture, need == Need::Any)?;
            // The device's refusal may have arrived while the buffer was idle.
            if buffer.size >= size && !buffer.creation.has_failed() {
                self.shelves[usage as usize].lend(buffer.size);
                return Some(buffer);
            }
            self.destroy(backend, buffer);
        }
    }

    /// Makes a new buffer. It first destroys the idle ones that exceed the allowance, or that would take the total past
    /// `ceiling`.
    pub fn create(&mut self, backend: &mut dyn Backend, request: Request, ceiling: u64) -> Rc<GpuBuffer> {
        let Request { usage, size, texture } = request;
        let shelf = &mut self.shelves[usage as usize];
        shelf.note_miss(size, texture.is_some());
        let keep = shelf.allowance().min(ceiling.saturating_sub(shelf.bytes_in_use + size));
        self.shrink(backend, usage, keep, u64::MAX, true);

        let (creation, verdict) = Cause::pending();
        let raw = match texture {
            Some(info) => backend.create_texture(info, verdict),
            None => backend.create_buffer(size, usage, verdict),
        };
        self.created += 1;
        let (id, is_locked, texture) = (self.created, Cell::new(false), texture.cloned());
        let buffer = Rc::new(GpuBuffer { id, size, usage, is_locked, creation, texture, raw });
        self.all.insert(buffer.id, buffer.clone());
        self.shelves[usage as usize].bytes_reserved += size;
        self.shelves[usage as usize].lend(size);
        self.peak_reserved = self.peak_reserved.max(self.bytes_reserved());
        buffer
    }

    /// One of the app's objects, which takes part in the lock and in nothing else. `object` is its `Identity::id`.
    pub fn wrap(
        &mut self,
        backend: &mut dyn Backend,
        object: u64,
        size: u64,
        texture: Option<Rc<TextureInfo>>,
        raw: &dyn Any,
    ) -> Rc<GpuBuffer> {
        let id = APP_OBJECT | object;
        self.locked_wrapped.get(&id).cloned().unwrap_or_else(|| {
            let (creation, verdict) = Cause::pending();
            verdict.settle(Ok(()));
            let (raw, is_locked) = (backend.wrap(raw, texture.is_some()), Cell::new(false));
            Rc::new(GpuBuffer { id, size, usage: Usage::Storage, is_locked, creation, texture, raw })
        })
    }

    pub fn has_locked_wrapped(&self) -> bool {
        !self.locked_wrapped.is_empty()
    }

    pub fn has_locked_wrapped_texture(&self) -> bool {
        self.locked_wrapped.values().any(|buffer| buffer.texture.is_some())
    }

    /// Takes a lent buffer back. One that is not reusable is destroyed as soon as it is unlocked.
    pub fn release(&mut self, backend: &mut dyn Backend, buffer: Rc<GpuBuffer>, is_reusable: bool) {
        if buffer.id <= self.last_cleared || buffer.is_wrapped() {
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
            if buffer.is_wrapped() {
                self.locked_wrapped.insert(buffer.id, buffer.clone());
            }
        }
        is_new
    }

    /// Call this after a submit, when no recorded work refers to any buffer.
    pub fn unlock_all(&mut self, backend: &mut dyn Backend) {
        self.locked.iter().for_each(|buffer| buffer.is_locked.set(false));
        for buffer in self.locked.drain(..) {
            self.shelves[Usage::Storage as usize].free_stranded(&buffer);
        }
        self.locked_wrapped.clear();
        self.bytes_locked = 0;
        for buffer in std::mem::take(&mut self.to_destroy) {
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

    /// Destroys idle buffers, oldest first, until at most `keep` bytes of them are left. See `Shelf::evict` for the
    /// rest.
    fn shrink(&mut self, backend: &mut dyn Backend, usage: Usage, keep: u64, arrived_by: u64, remember: bool) {
        while self.shelf(usage).bytes_idle() > keep
            && let Some(buffer) = self.shelves[usage as usize].evict(arrived_by, remember)
        {
            self.destroy(backend, buffer);
        }
    }

    fn destroy(&mut self, backend: &mut dyn Backend, buffer: Rc<GpuBuffer>) {
        if buffer.is_locked.get() {
            self.to_destroy.push(buffer);
        } else {
            self.shelves[buffer.usage as usize].bytes_reserved -= buffer.size;
            self.all.remove(&buffer.id);
            backend.destroy_buffer(&buffer);
        }
    }
}
