//! Writes, fills and copies, each in call order with the launches around it. Each returns what its result depends on.

use super::{BatchKind, FlushCause, MAX_STAGED_BYTES, Stream};
use crate::backend::{Timing, Upload};
use crate::cause::Cause;
use crate::command::{Command, REPEAT_ALIGNMENT, REPEAT_LIMIT, Span};
use crate::data::Bytes;
use crate::error::Result;
use crate::memory::Need;

/// Up to here a copy from the parameter ring is cheaper than a dispatch.
pub const MAX_STAGED_FILL: u64 = 1024;
/// The browser passes on one piece of a write while it copies the next, and uses the same memory for later ones.
const WRITE_PIECE_BYTES: u64 = 4 << 20;

impl Stream {
    pub fn write(&mut self, to: Span, data: Upload<'_>) -> Result<Cause> {
        if !to.buffer.is_wrapped() {
            return self.write_unchecked(to, data);
        }
        // The app may have destroyed or mapped its object, which only the device can tell.
        let (accepted, verdict) = Cause::pending();
        self.backend.begin_checking();
        let written = self.write_unchecked(to, data);
        self.backend.end_checking(verdict);
        self.watch(accepted.clone());
        Ok(Cause::join([&written?, &accepted]).unwrap_or(accepted))
    }

    fn write_unchecked(&mut self, to: Span, data: Upload<'_>) -> Result<Cause> {
        if to.buffer.texture.is_some() {
            return self.write_texture(to, data);
        }
        if self.kept.is_some() {
            return Ok(self.write_in_order(to, data));
        }
        if to.buffer.is_locked.get() {
            if to.size <= MAX_STAGED_BYTES {
                self.in_flight.unsubmitted_bytes += to.size;
                return Ok(self.write_in_order(to, data));
            }
            self.submit(FlushCause::Write);
        }
        let creation = to.buffer.creation.clone();
        let outcome = match data {
            _ if creation.has_failed() => creation,
            Upload::Host(data) if to.size > WRITE_PIECE_BYTES => self.write_in_pieces(&to, data)?,
            _ => self.backend.write_buffer(&to, data).map(|()| creation)?,
        };
        self.tally.uploaded_bytes += to.size;
        self.in_flight.unsubmitted_bytes += to.size;
        self.watch(outcome.clone());
        Ok(outcome)
    }

    /// If the first piece fails, nothing has changed, and that is the call's error. The failure of a later one leaves
    /// the buffer half written, so it travels with the data.
    fn write_in_pieces(&mut self, to: &Span, data: &Bytes) -> Result<Cause> {
        let (outcome, verdict) = Cause::pending();
        outcome.depend_on(&to.buffer.creation);
        let write = |stream: &mut Stream, piece: Span| {
            let start = piece.offset - to.offset;
            let part = data.part(start, piece.size.min(data.byte_length() - start));
            stream.backend.write_buffer(&piece, Upload::Host(&part))
        };
        let mut pieces = to.pieces(WRITE_PIECE_BYTES);
        pieces.next().map_or(Ok(()), |first| write(self, first))?;
        verdict.settle(pieces.try_for_each(|piece| {
            // An empty submit sends the piece before on its way, and leaves the batch that is being recorded alone.
            self.backend.submit(&[], Timing::Off, Cause::pending().1);
            write(self, piece)
        }));
        Ok(outcome)
    }

    fn write_in_order(&mut self, to: Span, data: Upload<'_>) -> Cause {
        self.join_batch(BatchKind::Shared);
        let from = self.stage(data, 4);
        self.record_shared(Command::Copy { from, to })
    }

    pub(super) fn record_shared(&mut self, command: Command) -> Cause {
        self.join_batch(BatchKind::Shared);
        self.record(command);
        self.batch().clone()
    }

    pub fn clear(&mut self, span: Span) -> Cause {
        if span.buffer.texture.is_some() { self.clear_texture(span) } else { self.record_shared(Command::Clear(span)) }
    }

    /// Fills the first `bytes` of the span. The padding after them becomes zeros.
    pub fn fill(&mut self, to: Span, bytes: u64, word: u32) -> Cause {
        if word == 0 {
            return self.clear(to);
        }
        let pattern: Vec<u8> = word.to_le_bytes().repeat((to.size.min(MAX_STAGED_FILL) / 4) as usize);
        let seed = |stream: &mut Stream, span: Span, bytes: u64| {
            stream.write_in_order(span, Upload::Borrowed(&pattern[..bytes as usize]))
        };
        if to.size <= MAX_STAGED_FILL {
            return seed(self, to, bytes);
        }
        // The kernel that repeats a word needs an aligned binding, so the bytes before that are copied in.
        let head = to.offset.next_multiple_of(REPEAT_ALIGNMENT) - to.offset;
        if head > 0 {
            seed(self, to.part(0, head), head);
        }
        for piece in to.part(head, to.size - head).pieces(REPEAT_LIMIT) {
            seed(self, piece.part(0, 4), 4);
            self.record(Command::Repeat(piece));
        }
        if bytes < to.size {
            seed(self, to.part(to.size - 4, 4), bytes % 4);
        }
        self.batch().clone()
    }

    pub fn copy(&mut self, from: Span, to: Span) -> Cause {
        match (&from.buffer.texture, &to.buffer.texture) {
            (None, Some(_)) => return self.copy_to_texture(from, to),
            (Some(_), None) => return self.copy_from_texture(from, to),
            _ if from.buffer.id != to.buffer.id => return self.record_shared(Command::Copy { from, to }),
            _ => {}
        }
        // WebGPU cannot copy within one buffer.
        let between = self.acquire_temporary(from.size, Need::Any);
        self.record_shared(Command::Copy { from, to: between.clone() });
        let batch = self.record_shared(Command::Copy { from: between.clone(), to });
        self.recycle(between.buffer);
        batch
    }
}
