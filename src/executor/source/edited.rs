//! A text with some ranges replaced, which can tell where each of its places came from.

use crate::wgsl::position_of;
use std::ops::Range;

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

pub struct Edited {
    original: String,
    text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    original_start: usize,
    /// Otherwise all of it stands for the place where the replaced range began.
    is_copied: bool,
}

impl Edited {
    /// The edits must not overlap.
    pub fn new(original: &str, mut edits: Vec<Edit>, appendix: &str) -> Edited {
        edits.sort_by_key(|edit| edit.range.start);
        edits.push(Edit { range: original.len()..original.len(), text: appendix.into() });
        let (mut text, mut pieces, mut copied) = (String::new(), Vec::new(), 0);
        for Edit { range, text: replacement } in edits {
            pieces.push(Piece { start: text.len(), original_start: copied, is_copied: true });
            text += &original[copied..range.start];
            pieces.push(Piece { start: text.len(), original_start: range.start, is_copied: false });
            text += &replacement;
            copied = range.end;
        }
        Edited { original: original.into(), text, pieces }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn original(&self) -> &str {
        &self.original
    }

    pub fn original_offset(&self, offset: u32) -> usize {
        let offset = offset as usize;
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.start <= offset) - 1];
        self.original.floor_char_boundary(piece.original_start + if piece.is_copied { offset - piece.start } else { 0 })
    }

    /// The line and the column in the original.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        position_of(&self.original, self.original_offset(offset))
    }
}
