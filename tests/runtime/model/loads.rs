//! Loads that go on between the other steps.

use crate::device::next_turn;
use crate::program::Announced;
use crate::rig::{Rig, array};
use sluice::cause::Task;
use sluice::data::{DType, Slice};
use sluice::error::Result;
use sluice::runtime::{Expected, Source};
use std::task::Poll;

pub struct Load {
    task: Task<Result<Slice>>,
    words: Vec<u32>,
}

/// Each piece takes a turn to arrive.
fn source_of(words: &[u32]) -> Source {
    let (bytes, mut sent) = (array(words).bytes, 0);
    Box::new(move |wanted| {
        let length = wanted.min(bytes.byte_length() - sent);
        let piece = (length > 0).then(|| bytes.part(sent, length));
        sent += length;
        Box::pin(async {
            next_turn().await;
            Ok(piece)
        })
    })
}

impl Load {
    pub fn begin(rig: &Rig, words: Vec<u32>, announced: Announced) -> Load {
        let expected = match announced {
            Announced::Exactly => Expected::Exactly(4 * words.len() as u64),
            Announced::About(hint) => Expected::About(4 * hint as u64),
            Announced::Not => Expected::Unknown,
        };
        let begun = rig.runtime.load(DType::U32, expected, source_of(&words));
        Load { task: Box::pin(async { begun?.await }), words }
    }

    pub fn go_on(&mut self, rig: &Rig) {
        if let Poll::Ready(outcome) = rig.poll(&mut self.task) {
            self.task = Box::pin(async { outcome });
        }
    }

    /// Gives the buffer, and what it should hold.
    pub fn end(self, rig: &Rig) -> (Result<Slice>, Vec<u32>) {
        (rig.wait(self.task), self.words)
    }
}
