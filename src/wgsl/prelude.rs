//! Reads the declarations that the app gives along with a snippet.

use super::fault::{Fault, Outcome, fail_at};
use super::lexer::each_declaration;
use super::scope::free_names_of_declaration;
use super::statement_checks::{Surroundings, check_forms, check_free_names};
use super::statements::{Mention, NameUse, Uses, mention, mentions_in};
use super::syntax::{Form, Syntax, parse};
use super::tokens::Tokens;
use crate::error::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Prelude<'a> {
    pub declared: FxHashSet<&'a str>,
    /// How it uses each of the snippet's arguments.
    pub uses: Vec<NameUse>,
    /// What each function mentions, by the function's name.
    mentions: FxHashMap<&'a str, Vec<Mention<'a>>>,
}

impl<'a> Prelude<'a> {
    /// `names` are the arguments. Its functions get the checks that `check_statements` makes, for the same reason.
    pub fn scan(text: &'a str, names: &[&str], reserved_prefix: &str) -> Result<Prelude<'a>> {
        super::check_length(text.len())?;
        let arguments: FxHashSet<&str> = names.iter().copied().collect();
        let (mut declared, mut mentions, mut uses) = (FxHashSet::default(), FxHashMap::default(), Uses::new(names));
        let mut read = || {
            each_declaration(text, &mut |tokens| {
                let syntax = parse(tokens)?;
                check_kind(tokens, &syntax)?;
                if syntax.form != Form::Ignored {
                    let name = tokens.text(syntax.name);
                    if arguments.contains(name) || !declared.insert(name) {
                        fail_at!(tokens, syntax.name, Compile, "`{name:.40}` is an argument, or is declared already");
                    }
                }
                Ok(())
            })?;
            let surroundings = Surroundings { arguments: &arguments, declared: &declared, reserved_prefix };
            each_declaration(text, &mut |tokens| {
                let (syntax, mut free) = (parse(tokens)?, Vec::new());
                free_names_of_declaration(tokens, &syntax, &mut |at| free.push(at));
                let mentioned: Vec<Mention> = free.iter().map(|&at| mention(tokens, at)).collect();
                mentioned.iter().for_each(|&it| uses.note(it));
                if syntax.form == Form::Function {
                    check_forms(tokens, syntax.value.start, &surroundings)?;
                    mentions.insert(tokens.text(syntax.name), mentioned);
                }
                check_free_names(tokens, &free, &surroundings)
            })
        };
        read().map_err(|Fault { offset, error }| Fault { offset, error: error.within("prelude") }.locate(text))?;
        Ok(Prelude { declared, uses: uses.finish(), mentions })
    }

    /// How `statements` use each of `names`, themselves or in the functions that they reach.
    pub fn uses_reached_from(&self, statements: &str, names: &[&str]) -> Result<Vec<NameUse>> {
        let (mut pending, mut visited, mut uses) = (mentions_in(statements)?, FxHashSet::default(), Uses::new(names));
        while let Some((word, used)) = pending.pop() {
            uses.note((word, used));
            if visited.insert(word) {
                pending.extend(self.mentions.get(word).into_iter().flatten().copied());
            }
        }
        Ok(uses.finish())
    }
}

/// A variable would carry values from one element to whichever the thread takes next, and a directive comes too late.
fn check_kind(tokens: &Tokens, syntax: &Syntax) -> Outcome<()> {
    let is_entry_point =
        ["compute", "vertex", "fragment"].iter().any(|stage| tokens.find_attribute(syntax.attributes, stage).is_some());
    let is_allowed = match syntax.form {
        Form::Function => !is_entry_point,
        Form::Const | Form::Struct | Form::Alias => true,
        Form::Ignored => tokens.text(syntax.attributes.end) != "diagnostic",
        Form::Var | Form::Override | Form::Enable | Form::Requires => false,
    };
    if !is_allowed {
        fail_at!(tokens, 0, Compile, "expected a constant, a struct, an alias, or a function that is no entry point");
    }
    Ok(())
}
