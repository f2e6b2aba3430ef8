//! Uploads through mapped buffers. While the GPU copies one piece out of its buffer, the host fills the next ones.

use super::{Event, FlushCause, Stream};
use crate::cause::{Cause, Task, Verdict};
use crate::command::{Span, Usage, round_to_word};
use crate::data::Bytes;
use crate::error::Result;
use std::collections::VecDeque;

/// Each piece costs a submit, which favours large ones, but the first and the last overlap with nothing.
const PIECES_IN_A_LOAD: u64 = 16;
const LEAST_PIECE_BYTES: u64 = 2 << 20;
/// Larger pieces, and longer rings, leave the processor's cache and measure slower.
const MOST_PIECE_BYTES: u64 = 8 << 20;
const RING_PIECES: u64 = 4;
/// How many loads may wait for a mapped buffer at once. The others queue, so that they cannot fill the host's memory.
const MOST_TURNS: usize = 8;

/// The ends of the latest turns, oldest first.
#[derive(Default)]
pub struct UploadTurns(VecDeque<Cause>);

/// A load's right to upload one piece. Dropping it lets the next load go on.
pub struct UploadTurn {
    /// The turn that must end before this one begins.
    pub after: Option<Cause>,
    _end: Verdict,
}

/// One load's buffers that are mapped or being mapped, oldest first.
pub struct UploadRing {
    pub piece_bytes: u64,
    pieces: VecDeque<Span>,
    mappings: VecDeque<Task<Result<()>>>,
}

impl UploadRing {
    /// `total_bytes` is 0 where the load's length is unknown.
    pub fn new(total_bytes: u64) -> UploadRing {
        let piece_bytes = (total_bytes / PIECES_IN_A_LOAD).clamp(LEAST_PIECE_BYTES, MOST_PIECE_BYTES);
        UploadRing { piece_bytes: piece_bytes.next_power_of_two(), pieces: VecDeque::new(), mappings: VecDeque::new() }
    }

    /// Resolves when the next buffer can be filled.
    pub fn next_mapping(&mut self) -> Option<Task<Result<()>>> {
        self.mappings.pop_front()
    }
}

impl Stream {
    pub fn take_upload_turn(&mut self) -> UploadTurn {
        let turns = &mut self.upload_turns.0;
        let (end, verdict) = Cause::pending();
        turns.push_back(end);
        UploadTurn { after: if turns.len() > MOST_TURNS { turns.pop_front() } else { None }, _end: verdict }
    }

    /// Maps a buffer for the piece at hand, of `bytes`. While all loads together hold less than one ring, it also maps
    /// buffers ahead for the `pieces_to_come`, which are no larger.
    pub fn map_ring(&mut self, ring: &mut UploadRing, bytes: u64, pieces_to_come: u64) {
        while ring.pieces.is_empty()
            || ring.pieces.len() as u64 <= pieces_to_come
                && self.pool.shelf(Usage::Upload).bytes_in_use < RING_PIECES * ring.piece_bytes
        {
            let buffer = self.acquire_auxiliary(Usage::Upload, bytes);
            let piece = Span { buffer, offset: 0, size: round_to_word(bytes) };
            let (mapping, creation) = (self.backend.map(&piece), piece.buffer.creation.clone());
            ring.pieces.push_back(piece);
            // If the device refused the buffer, that says more than the failure to map it does.
            ring.mappings.push_back(Box::pin(async move {
                let mapped = mapping.await;
                creation.outcome().await.and(mapped)
            }));
        }
    }

    /// Sends `data` through the ring's next buffer, which is mapped by now. Returns what the result depends on.
    pub fn upload_piece(&mut self, ring: &mut UploadRing, to: Span, data: &Bytes) -> Result<Cause> {
        let from = ring.pieces.pop_front().expect("a buffer was mapped for the piece").part(0, to.size);
        let filled = self.backend.write_mapped(&from, data);
        self.backend.unmap(&from.buffer);
        let batch = filled.map(|()| {
            self.submit(FlushCause::UploadedBytes);
            self.trace(|| Event::Transfer("write", data.byte_length()));
            self.in_flight.unsubmitted_bytes += to.size;
            self.copy_apart(from.clone(), to)
        });
        self.recycle(from.buffer);
        batch
    }

    /// A load's copy has a batch to itself, so that it and the app's other work cannot spoil each other.
    pub fn copy_apart(&mut self, from: Span, to: Span) -> Cause {
        // Uploads alone are no batch, and may go with the copy.
        if self.batch.is_some() {
            self.submit(FlushCause::UploadedBytes);
        }
        let batch = self.copy(from, to);
        self.submit(FlushCause::UploadedBytes);
        batch
    }

    /// Gives back the ring's next buffer, which is mapped by now and was not needed.
    pub fn skip_piece(&mut self, ring: &mut UploadRing) {
        if let Some(piece) = ring.pieces.pop_front() {
            self.backend.unmap(&piece.buffer);
            self.recycle(piece.buffer);
        }
    }

    /// The buffers of a failed load may still be mapping, so none of them is used again.
    pub fn end_ring(&mut self, ring: &mut UploadRing) {
        ring.pieces.drain(..).for_each(|piece| self.discard(piece.buffer));
    }
}
