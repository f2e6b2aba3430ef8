//! What the rewriters of WGSL share. They keep the user's text at its lines and columns, for the browser's diagnostics.

use super::lines::is_line_break;
use std::ops::Range;

/// The text with each range replaced. The ranges must be in order, and must not overlap.
pub fn replace_ranges(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        result += &text[copied..range.start];
        result += &replacement;
        copied = range.end;
    }
    result + &text[copied..]
}

/// Spaces that take the same lines and UTF-16 columns as the text.
pub fn blank(text: &str) -> String {
    let mut spaces = String::new();
    for c in text.chars() {
        if is_line_break(c) { spaces.push(c) } else { spaces += &"  "[..c.len_utf16()] }
    }
    spaces
}
