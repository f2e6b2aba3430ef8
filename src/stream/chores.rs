//! What is put off until later. The stream has no timers, so it asks its host to call back.

use super::{FlushCause, Stream};

/// What the runtime asks its host to do later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chore {
    /// Call `flush_later` in a later task, and `end_turn` once the running code has ended.
    Flush,
    /// Call `age` in a few seconds.
    Age,
    /// Store the changes to the tuning cache.
    StoreTuning,
}

impl Stream {
    pub fn ask(&self, chore: Chore) {
        (self.ask)(chore);
    }

    pub(super) fn ask_to_flush(&mut self) {
        if !std::mem::replace(&mut self.has_asked_to_flush, true) {
            self.ask(Chore::Flush);
        }
    }

    pub(super) fn ask_to_age(&mut self) {
        if !std::mem::replace(&mut self.has_asked_to_age, true) {
            self.ask(Chore::Age);
        }
    }

    /// The host calls this when the running code has ended. Its timer for `flush_later` may never fire, as when a test
    /// framework drops it, so the next work asks for another.
    pub fn end_turn(&mut self) {
        self.has_asked_to_flush = false;
        // A wrapped texture may be a canvas's, which expires with the task.
        if self.pool.has_locked_wrapped_texture() {
            self.submit(FlushCause::Foreign);
        }
    }

    /// The host calls this in a later task than the one that recorded the work.
    pub fn flush_later(&mut self) {
        // Timers fire now, so if the one for ageing was dropped, this is the time to ask for another. If a read has
        // submitted the work already, its result is about to arrive, and should not wait behind that.
        if self.has_asked_to_age && self.has_work() {
            self.ask(Chore::Age);
        }
        self.has_asked_to_flush = false;
        self.submit(FlushCause::Task);
        self.backend.time_has_passed();
    }

    /// Frees what has gone unused since the last call, and asks to be called again if anything idle is left.
    pub fn age(&mut self) {
        self.pool.age(&mut *self.backend);
        self.has_asked_to_age = self.backend.let_go_of_app_objects() | self.pool.has_idle();
        if self.has_asked_to_age {
            self.ask(Chore::Age);
        }
    }
}
