//! Writes, fills and copies, each in call order with the launches around it. Each returns what its result depends on.

use super::{BatchKind, FlushCause, MAX_STAGED_BYTES, Stream};
use crate::backend::Upload;
use crate::cause::Cause;
use crate::command::{Command, REPEAT_ALIGNMENT, REPEAT_LIMIT, Span};
use crate::error::Result;
use crate::memory::Need;

/// Up to here a copy from the parameter ring is cheaper than a dispatch.
const MAX_STAGED_FILL: u64 = 1024;

impl Stream {
    pub fn write(&mut self, to: Span, data: Upload<'_>) -> Result<Cause> {
        if to.buffer.is_locked.get() {
            if to.size <= MAX_STAGED_BYTES {
                return Ok(self.write_in_order(to, data));
            }
            self.submit(FlushCause::Write);
        }
        let creation = to.buffer.creation.clone();
        if !creation.has_failed() {
            self.backend.write_buffer(&to, data)?;
        }
        self.load.uploaded_bytes += to.size;
        self.watch(creation.clone());
        Ok(creation)
    }

    fn write_in_order(&mut self, to: Span, data: Upload<'_>) -> Cause {
        self.join_batch(BatchKind::Shared);
        let from = self.stage(data, 4);
        self.record_shared(Command::Copy { from, to })
    }

    fn record_shared(&mut self, command: Command) -> Cause {
        self.join_batch(BatchKind::Shared);
        self.record(command);
        self.batch().clone()
    }

    pub fn clear(&mut self, span: Span) -> Cause {
        self.record_shared(Command::Clear(span))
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
        if from.buffer.id != to.buffer.id {
            return self.record_shared(Command::Copy { from, to });
        }
        let (buffer, _) = self.acquire(from.size, Need::Any);
        let between = Span { buffer, offset: 0, size: from.size };
        self.record_shared(Command::Copy { from, to: between.clone() });
        let batch = self.record_shared(Command::Copy { from: between.clone(), to });
        self.release(between.buffer, true);
        batch
    }
}
