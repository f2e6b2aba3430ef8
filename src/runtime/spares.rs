//! Launches and recordings that have served, kept so that a call in steady state allocates nothing.

use super::Op;
use super::frame::Frame;
use crate::kernel::Launch;

/// Enough for the launches of any one built-in, and for tunables that nest.
const MOST_OF_EACH: usize = 16;

#[derive(Default)]
#[expect(clippy::vec_box, reason = "each is used in its box, so that passing it on copies only a pointer")]
pub(super) struct Spares {
    launches: Vec<Box<Launch>>,
    frames: Vec<Box<Frame>>,
}

impl Spares {
    pub fn launch(&mut self) -> Option<Box<Launch>> {
        self.launches.pop()
    }

    pub fn frame(&mut self) -> Box<Frame> {
        self.frames.pop().unwrap_or_default()
    }

    pub fn keep_op(&mut self, op: Op) {
        if let Op::Launch(mut launch) = op
            && self.launches.len() < MOST_OF_EACH
        {
            launch.clear();
            self.launches.push(launch);
        }
    }

    pub fn keep_frame(&mut self, mut frame: Box<Frame>) {
        if self.frames.len() < MOST_OF_EACH && frame.is_small() {
            frame.clear();
            self.frames.push(frame);
        }
    }
}
