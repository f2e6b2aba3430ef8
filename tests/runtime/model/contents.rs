//! What an allocation should hold, and the changes that steps make to it.

use crate::rig::add;
use sluice::data::Slice;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// What contents depend on, besides their words. An output takes this on from its inputs.
#[derive(Clone, Copy, Default)]
pub struct Taint {
    /// A skipped kernel had a part in it, so stand-ins that take it are skipped too.
    is_unexecuted: bool,
    /// A graph's result had a part in it before the graph was launched, so reads fail.
    pub is_unlaunched: bool,
}

impl Taint {
    fn and(self, other: Taint) -> Taint {
        let is_unexecuted = self.is_unexecuted || other.is_unexecuted;
        Taint { is_unexecuted, is_unlaunched: self.is_unlaunched || other.is_unlaunched }
    }
}

struct Contents {
    words: Vec<u32>,
    taint: Taint,
}

/// A range of an allocation in the model.
#[derive(Clone)]
pub struct Part {
    contents: Rc<RefCell<Contents>>,
    range: Range<usize>,
}

/// The same range in the runtime and in the model.
#[derive(Clone)]
pub struct Pair {
    pub slice: Slice,
    pub part: Part,
}

impl Part {
    pub fn zeros(length: usize) -> Part {
        let contents = Contents { words: vec![0; length], taint: Taint::default() };
        Part { contents: Rc::new(contents.into()), range: 0..length }
    }

    pub fn view(&self, range: Range<usize>) -> Part {
        Part { contents: self.contents.clone(), range }
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub fn words(&self) -> Vec<u32> {
        self.contents.borrow().words[self.range.clone()].to_vec()
    }

    pub fn taint(&self) -> Taint {
        self.contents.borrow().taint
    }

    pub fn mark_unlaunched(&self) {
        self.contents.borrow_mut().taint.is_unlaunched = true;
    }

    pub fn set(&self, words: &[u32], taint: Taint) {
        let contents = &mut *self.contents.borrow_mut();
        contents.words[self.range.clone()].copy_from_slice(words);
        contents.taint = if words.len() < contents.words.len() { taint.and(contents.taint) } else { taint };
    }
}

/// It is kept as data so that a graph can repeat it.
#[derive(Clone)]
pub enum Change {
    Write(Part, Rc<Vec<u32>>),
    Copy { from: Part, to: Part },
    Launch { inputs: Vec<Part>, y: Part },
    StandIn { x: Part, y: Part },
}

impl Change {
    pub fn apply(&self) {
        match self {
            Change::Write(to, words) => to.set(words, Taint::default()),
            Change::Copy { from, to } => to.set(&from.words(), from.taint()),
            Change::Launch { inputs, y } => {
                let taint = inputs.iter().map(Part::taint).fold(y.taint(), Taint::and);
                y.set(&vec![0; y.len()], Taint { is_unexecuted: true, ..taint });
            }
            Change::StandIn { x, y } => {
                let (mut sums, taint) = (y.words(), x.taint().and(y.taint()));
                if taint.is_unexecuted {
                    sums.fill(0)
                } else {
                    add(&x.words(), &mut sums)
                }
                y.set(&sums, taint);
            }
        }
    }
}
