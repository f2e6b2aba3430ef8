//! An error or a warning about a file, with the line that it is on.

use crate::error::{Error, Severity};
use crate::wgsl::{Fault, Module, lines_of, position_of};
use serde::Serialize;

/// A minified file is one long line, so only this many characters are shown on each side of the place.
const CHARACTERS_AROUND: usize = 120;

#[derive(Debug, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    /// None where it is about the whole file.
    pub place: Option<Place>,
}

/// Positions are as in a `Diagnostic`.
#[derive(Debug, Serialize)]
pub struct Place {
    pub line: u32,
    pub column: u32,
    /// The line with its number, and below it a `^` at the column.
    pub excerpt: String,
}

impl Finding {
    pub(super) fn error(fault: Fault, module: &Module, text: &str) -> Finding {
        Finding::of_fault(Severity::Error, fault, module, text)
    }

    /// `consequence` says what the fault means for the app, and goes before its message.
    pub(super) fn warning(consequence: &str, fault: Fault, module: &Module, text: &str) -> Finding {
        Finding::of_fault(Severity::Warning, Fault { error: fault.error.within(consequence), ..fault }, module, text)
    }

    /// The module's text may be a rewriting of the file's, which keeps its lines and columns but not its offsets.
    fn of_fault(severity: Severity, fault: Fault, module: &Module, text: &str) -> Finding {
        let (line, column) = position_of(module.text(), fault.offset as usize);
        Finding { severity, message: printable(fault.error.message()), place: Some(Place::new(text, line, column)) }
    }

    pub(super) fn of_error(error: &Error, text: &str) -> Finding {
        let diagnostic = error.diagnostics().first();
        Finding {
            severity: Severity::Error,
            message: printable(diagnostic.map_or(error.message(), |found| &found.message)),
            place: diagnostic.map(|found| Place::new(text, found.line, found.column)),
        }
    }
}

impl Place {
    fn new(text: &str, line: u32, column: u32) -> Place {
        let whole = &text[lines_of(text, line - 1, 1)];
        let mut next_column = 1;
        let is_past_the_column = |c: char| {
            next_column += c.len_utf16() as u32;
            next_column > column
        };
        let (before, after) = whole.split_at(whole.find(is_past_the_column).unwrap_or(whole.len()));
        let start = before.char_indices().nth_back(CHARACTERS_AROUND - 1).map_or(0, |(at, _)| at);
        let end = after.char_indices().nth(CHARACTERS_AROUND).map_or(after.len(), |(at, _)| at);
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let before = printable(&format!("{}{}", cut(start > 0), &before[start..]));
        let after = printable(&format!("{}{}", &after[..end], cut(end < after.len())));
        // Tabs stay, so that the mark lines up however wide the terminal makes them.
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let margin = " ".repeat(line.to_string().len());
        Place { line, column, excerpt: format!("{line} | {before}{after}\n{margin} | {indent}^") }
    }
}

/// A terminal would obey the control characters in a file's text.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}
