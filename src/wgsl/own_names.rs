//! Renames all that a text of Sluice's own declares, so that the app's text can stand beside it without a clash.
//!
//! It goes by words and not by scopes. So such a text must not declare a name that it also takes from the language.

use super::lexer::each_declaration;
use super::rewriting::replace_ranges;
use super::scope::declared_name;
use super::tokens::{Tokens, kind::*};
use crate::error::Result;
use rustc_hash::FxHashSet;

pub struct OwnNames<'a> {
    text: &'a str,
    /// Each word but the names of members and attributes, with its offset.
    words: Vec<(usize, &'a str)>,
    declared: FxHashSet<&'a str>,
}

impl<'a> OwnNames<'a> {
    pub fn of(text: &'a str) -> Result<OwnNames<'a>> {
        let mut names = OwnNames { text, words: Vec::new(), declared: FxHashSet::default() };
        each_declaration(text, &mut |tokens| {
            names.read(tokens);
            Ok(())
        })
        .map_err(|fault| fault.locate(text))?;
        Ok(names)
    }

    fn read(&mut self, tokens: &Tokens<'a>) {
        let is_struct = tokens.text(0) == "struct";
        for at in (0..tokens.all().end).filter(|&at| tokens.kind(at) == WORD) {
            let (word, has_type) = (tokens.text(at), tokens.kind(at + 1) == b':');
            if matches!(tokens.kind_before(at), b'.' | b'@') || (is_struct && has_type) {
                continue;
            }
            self.words.push((tokens.offset(at) as usize, word));
            match word {
                "alias" | "const" | "fn" | "let" | "struct" | "var" => {
                    self.declared.insert(tokens.text(declared_name(tokens, at)));
                }
                _ => self.declared.extend(has_type.then_some(word)),
            }
        }
    }

    /// The words that it uses and does not declare, such as `min`. No other declaration beside it may hide one.
    pub fn borrowed(&self) -> FxHashSet<&'a str> {
        self.words.iter().map(|&(_, word)| word).filter(|word| !self.declared.contains(word)).collect()
    }

    pub fn renamed(&self, new_name: impl Fn(&str) -> String) -> String {
        let own = self.words.iter().filter(|(_, word)| self.declared.contains(word));
        replace_ranges(self.text, own.map(|&(offset, word)| (offset..offset + word.len(), new_name(word))))
    }
}
