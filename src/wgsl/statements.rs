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
    let mut uses = Uses::new(names);
    mentions_in(statements)?.into_iter().for_each(|it| uses.note(it));
    Ok(uses.finish())
}

pub(super) fn mentions_in(statements: &str) -> Result<Vec<Mention<'_>>> {
    super::check_length(statements.len())?;
    let tokens = Lexer::new(statements, 0).remainder().map_err(|fault| fault.locate(statements))?;
    let mut mentions = Vec::new();
    free_names_of_statements(&tokens, &mut |at| mentions.push(mention(&tokens, at)));
    Ok(mentions)
}

/// A word that names nothing local, and what is done with it there.
pub(super) type Mention<'a> = (&'a str, NameUse);

pub(super) fn mention<'a>(tokens: &Tokens<'a>, at: usize) -> Mention<'a> {
    (tokens.text(at), if may_write(tokens, at) { NameUse::Written } else { NameUse::Read })
}

pub(super) struct Uses<'a> {
    names: &'a [&'a str],
    by_name: FxHashMap<&'a str, NameUse>,
}

impl<'a> Uses<'a> {
    pub fn new(names: &'a [&'a str]) -> Self {
        Uses { names, by_name: names.iter().map(|&name| (name, NameUse::Unused)).collect() }
    }

    pub fn note(&mut self, (word, used): Mention) {
        if let Some(known) = self.by_name.get_mut(word) {
            *known = used.max(*known);
        }
    }

    pub fn finish(self) -> Vec<NameUse> {
        self.names.iter().map(|name| self.by_name[name]).collect()
    }
}

/// Whether the name at this index is assigned, in whole or in part. Taking its address counts too, unless that is for
/// `arrayLength` or `atomicLoad`.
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
    let is_only_read = tokens.kind(start.wrapping_sub(2)) == b'('
        && matches!(tokens.text(start.wrapping_sub(3)), "arrayLength" | "atomicLoad");
    (has_address_taken && !is_only_read)
        || matches!(
            [end, end + 1, end + 2].map(|index| tokens.kind(index)),
            [b'=' | COMPOUND_ASSIGNMENT, ..] | [b'+', b'+', _] | [b'-', b'-', b';' | b')' | b'}' | END]
        )
}

/// It tells a binary `&` from an address, and the parenthesis of a call from one that only groups.
fn follows_operand(tokens: &Tokens, index: usize) -> bool {
    match tokens.kind_before(index) {
        WORD => matches!(tokens.text(index - 1), "true" | "false") || !is_keyword(tokens.text(index - 1)),
        kind => matches!(kind, NUMBER | b')' | b']' | TEMPLATE_END),
    }
}
