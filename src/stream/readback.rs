//! Reading back. Everything is copied to staging buffers at the call; only draining them goes piece by piece.

use super::{BatchKind, FlushCause, Stream};
use crate::cause::{Cause, Task};
use crate::command::{Command, Rows, Span, Usage};
use crate::data::Bytes;
use crate::error::Result;
use std::collections::VecDeque;

/// Buffers of one size serve reads of every size, and a reused one maps five times faster than a new one.
const PIECE_BYTES: u64 = 4 << 20;

pub struct Readback {
    /// The batch that holds the copies.
    pub batch: Cause,
    pieces: VecDeque<Span>,
    mappings: VecDeque<Task<Result<()>>>,
    drained: u64,
}

impl Readback {
    /// Resolves when the next piece can be drained.
    pub fn next_mapping(&mut self) -> Option<Task<Result<()>>> {
        self.mappings.pop_front()
    }
}

impl Stream {
    pub fn start_read(&mut self, from: &Span) -> Readback {
        let padding = self.padding_for(from, 0);
        self.join_batch(BatchKind::Shared);
        let mut pieces = VecDeque::new();
        if from.buffer.texture.is_some() {
            for rows in Rows::bands(from) {
                let to = self.add_piece(&mut pieces, rows.packed_bytes());
                self.copy_from_rows(rows, to, &padding);
            }
        } else {
            for from in from.pieces(PIECE_BYTES) {
                let to = self.add_piece(&mut pieces, from.size);
                self.record(Command::Copy { from, to });
            }
        }
        let batch = self.end_padding(padding);
        self.submit(FlushCause::Read);
        let mut mappings: VecDeque<_> = pieces.iter().map(|piece| self.backend.map(piece)).collect();
        if let Some(first) = mappings.pop_front() {
            self.progress().note_wait();
            mappings.push_front(self.noting_progress(first));
        }
        Readback { batch, pieces, mappings, drained: 0 }
    }

    fn add_piece(&mut self, pieces: &mut VecDeque<Span>, size: u64) -> Span {
        let piece = Span { buffer: self.acquire_auxiliary(Usage::Staging, size), offset: 0, size };
        self.batch().depend_on(&piece.buffer.creation);
        pieces.push_back(piece.clone());
        piece
    }

    pub fn drain_piece(&mut self, readback: &mut Readback, into: &Bytes) -> Result<()> {
        let Some(piece) = readback.pieces.pop_front() else { return Ok(()) };
        let copied = self.backend.read_mapped(&piece, into, readback.drained);
        readback.drained += piece.size;
        self.backend.unmap(&piece.buffer);
        self.recycle(piece.buffer);
        copied
    }

    /// The pieces of a failed read may still be mapping, so none of them is used again.
    pub fn end_read(&mut self, readback: Readback) {
        readback.pieces.into_iter().for_each(|piece| self.discard(piece.buffer));
    }
}
