//! Errors that know their byte offset. Lines are counted only for the one that reaches the caller.

use crate::error::{Code, Diagnostic, Error, Severity};

pub type Outcome<T> = Result<T, Fault>;

#[derive(Clone, Debug)]
pub struct Fault {
    pub offset: u32,
    pub error: Error,
}

impl Fault {
    pub fn locate(self, text: &str) -> Error {
        let position = position_of(text, self.offset as usize);
        self.at(position)
    }

    pub fn at(self, (line, column): (u32, u32)) -> Error {
        match self.error.code() {
            Code::Compile => {
                let message = self.error.message().into();
                Error::compile(vec![Diagnostic { severity: Severity::Error, message, line, column }])
            }
            Code::InvalidArgument => self.error,
            _ => self.error.within(format_args!("WGSL at line {line}, column {column}")),
        }
    }
}

/// The line and the column of a byte offset.
pub fn position_of(text: &str, offset: usize) -> (u32, u32) {
    let (mut line, mut column, mut previous) = (1, 1, ' ');
    for c in text.get(..offset).unwrap_or(text).chars() {
        if is_line_break(c) {
            line += u32::from((previous, c) != ('\r', '\n'));
            column = 1;
        } else {
            column += c.len_utf16() as u32;
        }
        previous = c;
    }
    (line, column)
}

/// The bytes of those lines, without the line breaks before and after them.
#[cfg(feature = "cpu")]
pub fn lines_of(text: &str, lines_before: u32, lines: u32) -> std::ops::Range<usize> {
    let is_whole = |&(at, found): &(usize, &str)| !(found == "\n" && text[..at].ends_with('\r'));
    let mut breaks = text
        .match_indices(is_line_break)
        .filter(is_whole)
        .map(|(at, found)| at..at + if text[at..].starts_with("\r\n") { 2 } else { found.len() });
    let start = match lines_before as usize {
        0 => 0,
        before => breaks.nth(before - 1).map_or(text.len(), |it| it.end),
    };
    start..breaks.nth(lines as usize - 1).map_or(text.len(), |it| it.start)
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Returns a fault at a token: `fail_at!(tokens, index, Compile, "...")`.
macro_rules! fail_at {
    ($tokens:expr, $index:expr, $($error:tt)*) => {
        return Err($tokens.fault($index, $crate::error!($($error)*)))
    };
}
pub(super) use fail_at;
