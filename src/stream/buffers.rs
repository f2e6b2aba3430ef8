//! Taking buffers from the pool and giving them back. The stream does this because making room may need a submit.

use super::{FlushCause, Stream};
use crate::command::{GpuBuffer, Span, Usage, round_to_word};
use crate::data::TextureInfo;
use crate::memory::{Need, Request};
use std::any::Any;
use std::rc::Rc;

impl Stream {
    /// Gives a storage buffer, or a texture if one is described, and whether it is new and so holds zeros. This may
    /// submit, so call it before `stage`.
    pub fn acquire(&mut self, texture: Option<&Rc<TextureInfo>>, bytes: u64, need: Need) -> (Rc<GpuBuffer>, bool) {
        let size = self.pool.size_for(bytes);
        let request = Request { usage: Usage::Storage, size, texture };
        loop {
            if let Some(buffer) = self.pool.reuse(&mut *self.backend, request, need) {
                return (buffer, false);
            }
            let shelf = self.pool.shelf(Usage::Storage);
            if self.pool.locked_count() > 0 && shelf.bytes_reserved + size > self.memory_limit {
                self.submit(FlushCause::Memory);
            } else if self.policy.has_stranded_too_much(shelf.bytes_stranded, shelf.allowance()) {
                self.submit(FlushCause::LockedBytes);
            } else {
                return (self.pool.create(&mut *self.backend, request, self.memory_limit), true);
            }
        }
    }

    /// As `acquire`, for a buffer that serves one operation. The caller recycles it when that has been recorded.
    pub fn acquire_temporary(&mut self, size: u64, need: Need) -> Span {
        Span { buffer: self.acquire(None, size, need).0, offset: 0, size }
    }

    /// Gives memory for parameters, reads or uploads. It does not count against `memoryLimit`, and never submits.
    pub(super) fn acquire_auxiliary(&mut self, usage: Usage, bytes: u64) -> Rc<GpuBuffer> {
        let request = Request { usage, size: self.pool.size_for(bytes), texture: None };
        let reused = self.pool.reuse(&mut *self.backend, request, Need::Unlocked);
        reused.unwrap_or_else(|| self.pool.create(&mut *self.backend, request, u64::MAX))
    }

    /// See `Pool::wrap`.
    pub fn wrap(&mut self, object: u64, bytes: u64, texture: Option<Rc<TextureInfo>>, raw: &dyn Any) -> Rc<GpuBuffer> {
        self.pool.wrap(&mut *self.backend, object, round_to_word(bytes), texture, raw)
    }

    /// Gives a buffer back for the pool to lend again.
    pub fn recycle(&mut self, buffer: Rc<GpuBuffer>) {
        self.pool.release(&mut *self.backend, buffer, true);
        self.ask_to_age();
    }

    /// Gives back a buffer that must not be used again. The pool destroys it as soon as it is unlocked.
    pub fn discard(&mut self, buffer: Rc<GpuBuffer>) {
        self.pool.release(&mut *self.backend, buffer, false);
        self.ask_to_age();
    }

    pub fn trim(&mut self, cause: FlushCause) {
        self.submit(cause);
        self.pool.trim(&mut *self.backend);
        while self.backend.let_go_of_app_objects() {}
    }
}
