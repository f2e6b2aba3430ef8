//! Turns positions in generated WGSL into positions in the text that the app wrote.

use crate::error::{Diagnostic, Error};

/// Where the app's own text stands within generated WGSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UserText {
    pub lines_before: u32,
    /// 0 where the whole text is the app's.
    pub lines: u32,
    /// One line of ours follows those, and then the app's prelude, whose lines count from 1 again.
    pub has_prelude: bool,
}

impl UserText {
    /// Moves positions into the app's text. One that falls outside it goes to the nearest end.
    pub fn locate(self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for diagnostic in &mut diagnostics {
            if self.is_in_prelude(diagnostic.line) {
                diagnostic.message = format!("prelude: {}", diagnostic.message);
            }
            (diagnostic.line, diagnostic.column) = self.position((diagnostic.line, diagnostic.column));
        }
        diagnostics
    }

    /// As `locate`, for one line and column.
    pub fn position(self, (line, column): (u32, u32)) -> (u32, u32) {
        if self.lines == 0 {
            return (line, column);
        }
        if self.is_in_prelude(line) {
            return (line - self.lines_before - self.lines - 1, column);
        }
        let line = line.saturating_sub(self.lines_before);
        if (1..=self.lines).contains(&line) { (line, column) } else { (line.clamp(1, self.lines), 1) }
    }

    /// `line` is counted in the generated text.
    pub fn is_in_prelude(self, line: u32) -> bool {
        self.has_prelude && line > self.lines_before + self.lines + 1
    }

    pub fn locate_error(self, error: Error) -> Error {
        if error.diagnostics().is_empty() { error } else { Error::compile(self.locate(error.diagnostics().to_vec())) }
    }
}
