//! What a few pasted statements do with the names that they are given.

use super::lexer::Lexer;
use super::scope::free_names_of_statements;
use super::tokens::{Tokens, kind::*};
use super::words::is_keyword;
use crate::error::Result;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameUse {
    Unused,
    Read,
    /// And perhaps read.
    Written,
}

/// How `statements` use each of `names`. Brackets and block comments must be closed, so that the text cannot
/// escape a function that it is pasted into, provided that a line break follows it there.
pub fn scan_statements(statements: &str, names: &[&str]) -> Result<Vec<NameUse>> {
    super::check_length(statements.len())?;
    let tokens = Lexer::new(statements, 0).remainder().map_err(|fault| fault.locate(statements))?;
    let mut slots = FxHashMap::<&str, u32>::default();
    for (slot, name) in names.iter().enumerate() {
        *slots.entry(name).or_default() = slot as u32;
    }
    let mut uses = vec![NameUse::Unused; names.len()];
    free_names_of_statements(&tokens, &mut |index| {
        if let Some(known) = slots.get(tokens.text(index)).map(|&slot| &mut uses[slot as usize]) {
            *known = (*known).max(if may_write(&tokens, index) { NameUse::Written } else { NameUse::Read });
        }
    });
    Ok(names.iter().map(|name| slots.get(name).map_or(NameUse::Unused, |&slot| uses[slot as usize])).collect())
}

/// Whether the name at this index is assigned, in whole or in part, or has its address taken.
pub(super) fn may_write(tokens: &Tokens, name: usize) -> bool {
    // Grow the range over members, indices and parentheses: `(y.x)[0]` is still part of `y`.
    let (mut start, mut end) = (name, name + 1);
    loop {
        match tokens.kind(end) {
            b'.' => end += 2,
            b'[' => end = tokens.after(end),
            b')' if tokens.kind_before(start) == b'(' && !follows_operand(tokens, start - 1) => {
                (start, end) = (start - 1, end + 1);
            }
            _ => break,
        }
    }
    let has_address_taken = tokens.kind_before(start) == b'&' && !follows_operand(tokens, start - 1);
    has_address_taken
        || matches!(
            [end, end + 1, end + 2].map(|index| tokens.kind(index)),
            [b'=' | COMPOUND_ASSIGNMENT, ..] | [b'+', b'+', _] | [b'-', b'-', b';' | b')' | b'}' | END]
        )
}

fn follows_operand(tokens: &Tokens, index: usize) -> bool {
    match tokens.kind_before(index) {
        WORD => matches!(tokens.text(index - 1), "true" | "false") || !is_keyword(tokens.text(index - 1)),
        kind => matches!(kind, NUMBER | b')' | b']' | TEMPLATE_END),
    }
}
