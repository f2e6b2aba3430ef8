//! What the rewriters of WGSL share. They keep the user's text at its lines and columns, for the browser's diagnostics.

use super::fault::{Outcome, is_line_break};
use super::lexer::Lexer;
use super::tokens::Tokens;

pub fn each_declaration<'a>(text: &'a str, visit: &mut dyn FnMut(&Tokens<'a>) -> Outcome<()>) -> Outcome<()> {
    let mut lexer = Lexer::new(text, 0);
    loop {
        let tokens = lexer.declaration()?;
        if tokens.all().is_empty() {
            return Ok(());
        }
        visit(&tokens)?;
    }
}

/// Spaces that take the same lines and UTF-16 columns as the text.
pub fn blank(text: &str) -> String {
    let mut spaces = String::new();
    for c in text.chars() {
        if is_line_break(c) { spaces.push(c) } else { spaces += &"  "[..c.len_utf16()] }
    }
    spaces
}
