//! A text with some ranges replaced, which can tell where each of its places came from.

use crate::wgsl::position_of;
use std::ops::Range;

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn insert(at: usize, text: &str) -> Edit {
        Edit { range: at..at, text: text.into() }
    }
}

pub struct Edited {
    original: String,
    text: String,
    /// For each round of edits, the pieces of the text that it gave.
    rounds: Vec<Vec<Piece>>,
}

struct Piece {
    start: usize,
    original_start: usize,
    /// False for a replacement, all of which stands for the place where the replaced range began.
    is_copied: bool,
}

impl Edited {
    pub fn new(original: &str) -> Edited {
        Edited { original: original.into(), text: original.into(), rounds: Vec::new() }
    }

    /// The edits are to the text as it is now, and must not overlap.
    pub fn apply(&mut self, mut edits: Vec<Edit>, appendix: &str) {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.push(Edit::insert(self.text.len(), appendix));
        let (mut text, mut pieces, mut copied) = (String::new(), Vec::new(), 0);
        for Edit { range, text: replacement } in edits {
            pieces.push(Piece { start: text.len(), original_start: copied, is_copied: true });
            text += &self.text[copied..range.start];
            pieces.push(Piece { start: text.len(), original_start: range.start, is_copied: false });
            text += &replacement;
            copied = range.end;
        }
        self.text = text;
        self.rounds.push(pieces);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn original_offset(&self, offset: u32) -> usize {
        let before = |offset: usize, pieces: &Vec<Piece>| {
            let piece = &pieces[pieces.partition_point(|piece| piece.start <= offset) - 1];
            piece.original_start + if piece.is_copied { offset - piece.start } else { 0 }
        };
        self.original.floor_char_boundary(self.rounds.iter().rev().fold(offset as usize, before))
    }

    /// The line and the column in the original.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        position_of(&self.original, self.original_offset(offset))
    }
}
