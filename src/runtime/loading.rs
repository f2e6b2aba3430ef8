//! `load`: data that arrives in pieces becomes one buffer.
//!
//! A load works only in tasks of its own and on private memory, so no scope or recording ever sees it. The app gets a
//! handle at the very end. If the load fails, dropping it frees all that it holds.

use super::{Epoch, Private, Runtime};
use crate::cause::{Cause, Task, outcome_of};
use crate::command::{Span, round_to_word};
use crate::data::{Bytes, DType, Slice};
use crate::device::Limit;
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::{Need, Ownership};
use crate::stream::UploadRing;

/// A hint is believed once one part in this many has arrived, so that a false one costs in proportion to the data.
const HINT_TO_DATA: u64 = 16;

/// How many bytes a source holds.
#[derive(Clone, Copy, Debug)]
pub enum Expected {
    /// Any other number is an error.
    Exactly(u64),
    /// A guess, which may be wrong either way.
    About(u64),
    Unknown,
}

/// Gives as many bytes as it is asked for, fewer in its last piece, and then None. They are valid until the next call.
pub type Source = Box<dyn FnMut(u64) -> Task<Result<Option<Bytes>>>>;

/// Some of the data so far, on the GPU.
struct Part {
    memory: Private,
    filled: u64,
}

struct Load {
    runtime: Runtime,
    epoch: Epoch,
    expected: Expected,
    received: u64,
    /// In the data's order. Until the length is known, each piece has a part of its own.
    parts: Vec<Part>,
    ring: UploadRing,
    /// The uploads and copies that have not yet succeeded.
    work: Option<Cause>,
}

impl Runtime {
    /// Nothing happens until the task is polled, and dropping it cancels the load.
    pub fn load(&self, dtype: DType, expected: Expected, mut source: Source) -> Result<Task<Result<Slice>>> {
        let (runtime, epoch) = (self.clone(), self.epoch()?);
        let ring = UploadRing::new(if let Expected::Exactly(bytes) = expected { bytes } else { 0 });
        let mut load = Load { runtime, epoch, expected, received: 0, parts: Vec::new(), ring, work: None };
        Ok(Box::pin(async move {
            load.receive(dtype, &mut source).await?;
            load.finish(dtype).await
        }))
    }
}

impl Load {
    async fn receive(&mut self, dtype: DType, source: &mut Source) -> Result<()> {
        self.check()?;
        if let Expected::Exactly(bytes) = self.expected {
            dtype.elements_in(bytes)?;
            self.parts.push(self.new_part(bytes)?);
        }
        let piece_bytes = self.ring.piece_bytes;
        loop {
            // After the last byte that is expected, asking for one more shows whether the source has ended.
            let wanted = self.bytes_to_come().map_or(piece_bytes, |bytes| bytes.clamp(1, piece_bytes));
            let Some(piece) = source(wanted).await? else { break };
            self.count(piece.byte_length())?;
            if piece.byte_length() > 0 {
                self.upload(&piece, piece.byte_length() < wanted).await?;
            }
        }
        match self.expected {
            Expected::Exactly(expected) if self.received < expected => {
                fail!(InvalidArgument, "expected {expected} bytes, but the source ended after {}", self.received)
            }
            _ => Ok(()),
        }
    }

    /// Every wait is followed by this, since the device may be gone by then, or may have refused a buffer.
    fn check(&self) -> Result<()> {
        self.runtime.check_epoch(self.epoch)?;
        self.work.as_ref().and_then(Cause::failure).map_or(Ok(()), |failure| Err(failure.reported()))
    }

    fn bytes_to_come(&self) -> Option<u64> {
        if let Expected::Exactly(bytes) = self.expected { Some(bytes - self.received) } else { None }
    }

    fn count(&mut self, bytes: u64) -> Result<()> {
        self.received += bytes;
        if let Expected::Exactly(expected) = self.expected
            && self.received > expected
        {
            fail!(InvalidArgument, "expected {expected} bytes, but the source has more");
        }
        let size = round_to_word(self.received);
        self.runtime.properties().limits.check(Limit::BufferSize, "the data's size in bytes", size)
    }

    async fn upload(&mut self, piece: &Bytes, is_last: bool) -> Result<()> {
        let bytes = piece.byte_length();
        let turn = self.runtime.state().stream.take_upload_turn();
        if let Some(earlier) = &turn.after {
            earlier.settled().await;
        }
        self.check()?;
        let unknown = if is_last { 0 } else { u64::MAX };
        let pieces_to_come = self.bytes_to_come().map_or(unknown, |bytes| bytes.div_ceil(self.ring.piece_bytes));
        self.runtime.state().stream.map_ring(&mut self.ring, bytes, pieces_to_come);
        let mapped = self.ring.next_mapping().expect("a buffer is being mapped for the piece").await;
        self.check()?;
        mapped?;

        let to = self.room_for(bytes, is_last)?;
        let cause = self.runtime.state().stream.upload_piece(&mut self.ring, to, piece)?;
        self.depend_on(&cause);
        if pieces_to_come > 0 {
            // The buffer that was just sent is mapped again now, so that it is ready when its turn comes round.
            self.runtime.state().stream.map_ring(&mut self.ring, bytes, pieces_to_come - 1);
        }
        Ok(())
    }

    /// Where the piece at hand goes.
    fn room_for(&mut self, bytes: u64, is_last: bool) -> Result<Span> {
        if let Expected::About(hint) = self.expected
            && !is_last
            && (self.received..=self.received * HINT_TO_DATA).contains(&hint)
        {
            self.expected = Expected::Unknown;
            // A hint that is past a limit may be false, so that is no reason to fail.
            if let Ok(whole) = self.new_part(hint) {
                self.gather_into(whole);
            }
        }
        if self.parts.last().is_none_or(|part| part.memory.slice.byte_length() < part.filled + bytes) {
            self.parts.push(self.new_part(bytes)?);
        }
        let part = self.parts.last_mut().expect("there is a part with room");
        let to = part.span(&self.runtime, part.filled, bytes);
        part.filled += bytes;
        Ok(to)
    }

    /// It takes its GPU buffer at once, so that `memoryLimit` counts it from now on.
    fn new_part(&self, bytes: u64) -> Result<Part> {
        let memory = self.runtime.allocate_private(bytes, false)?;
        if bytes > 0 {
            let mut state = self.runtime.state();
            let size = state.stream.pool().size_for(bytes);
            state.make_room(size)?;
            state.ensure_buffer(memory.allocation, Need::Any);
        }
        Ok(Part { memory, filled: 0 })
    }

    /// Replaces the parts so far with `whole`, which gets their data.
    fn gather_into(&mut self, mut whole: Part) {
        for part in std::mem::take(&mut self.parts) {
            let from = part.span(&self.runtime, 0, part.filled);
            let to = whole.span(&self.runtime, whole.filled, part.filled);
            let cause = self.runtime.state().stream.copy_apart(from, to);
            self.depend_on(&cause);
            whole.filled += part.filled;
        }
        self.parts.push(whole);
    }

    fn depend_on(&mut self, cause: &Cause) {
        self.work = Cause::join(self.work.iter().chain([cause]));
    }

    async fn finish(&mut self, dtype: DType) -> Result<Slice> {
        self.check()?;
        let (bytes, length) = (self.received, dtype.elements_in(self.received)?);
        let size_for = |bytes| self.runtime.state().stream.pool().size_for(bytes);
        if !matches!(&self.parts[..], [only] if size_for(only.memory.slice.byte_length()) == size_for(bytes)) {
            self.gather_into(self.new_part(bytes)?);
        }
        while let Some(mapping) = self.ring.next_mapping() {
            let mapped = mapping.await;
            self.check()?;
            if mapped.is_err() {
                break;
            }
            self.runtime.state().stream.skip_piece(&mut self.ring);
        }
        let outcome = outcome_of(self.work.clone()).await;
        self.runtime.check_epoch(self.epoch)?;
        outcome.map_err(Error::reported)?;

        let whole = &self.parts[0].memory;
        let memory = &mut self.runtime.state().memory;
        memory.check_room()?;
        // The part was counted in whole words, and a hint may have made it a little longer than the data.
        memory[whole.allocation].bytes = bytes;
        Ok(memory.add_handle(whole.allocation, Slice { dtype, length, ..whole.slice }, Ownership::Owner))
    }
}

impl Part {
    fn span(&self, runtime: &Runtime, offset: u64, bytes: u64) -> Span {
        let buffer = runtime.inspect(self.memory.allocation, |allocation| allocation.buffer.clone());
        Span { buffer: buffer.expect("a part that holds data has a GPU buffer"), offset, size: round_to_word(bytes) }
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.runtime.state().stream.end_ring(&mut self.ring);
    }
}
