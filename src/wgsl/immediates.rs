//! Rewrites `var<immediate>` as a buffer binding, because only some browsers have immediates.
//!
//! ```text
//! var<immediate> gain: f32;      becomes          alias Aaa      = f32;
//!                                and at the end   @group(0) @binding(2) var<uniform> gain: Aaa;
//! ```
//!
//! So all the user's text keeps its line and column, and the rest of Sluice sees an ordinary binding.

use super::evaluator::Evaluator;
use super::fault::{Outcome, fail_at};
use super::lexer::each_declaration;
use super::module::Module;
use super::rewriting::{blank, replace_ranges};
use super::syntax::{Form, Syntax, parse};
use super::tokens::{Span, Tokens, kind::*};
use super::types::{Class, Shape, Type};
use crate::error::Code;
use rustc_hash::FxHashSet;
use std::ops::Range;

const SPACE: &str = "immediate";
const LANGUAGE_FEATURE: &str = "immediate_address_space";

impl Module {
    /// The text with no trace of immediates. None if it has none.
    pub(super) fn without_immediates(&self) -> Outcome<Option<String>> {
        if !self.text().contains(SPACE) {
            return Ok(None);
        }
        let mut rewriter = Rewriter::new(self)?;
        each_declaration(self.text(), &mut |tokens| rewriter.read(tokens))?;
        Ok(rewriter.finish())
    }
}

struct Rewriter<'a> {
    evaluator: Evaluator<'a>,
    unused_names: Box<dyn Iterator<Item = String> + 'a>,
    /// Each range is replaced by its text, which is no longer, and then spaces.
    edits: Vec<(Range<usize>, String)>,
    /// Where pointer types name the address space.
    pointer_spaces: Vec<Range<usize>>,
    /// The name of each immediate, and that of the alias for its type.
    variables: Vec<(&'a str, String)>,
    /// Uniforms have stricter layout rules than immediates, while storage buffers have the same. A pointer type may
    /// serve any of a module's immediates, so they all move to one address space.
    can_be_uniforms: bool,
}

impl<'a> Rewriter<'a> {
    fn new(module: &'a Module) -> Outcome<Self> {
        let mut words = FxHashSet::default();
        each_declaration(module.text(), &mut |tokens| {
            words.extend((0..tokens.all().end).map(|at| tokens.text(at)));
            Ok(())
        })?;
        // Three letters fit after `alias` in the place of `immediate`, and no keyword of three has a capital.
        let letters = || ('a'..='z').chain('A'..='Z');
        let starting_with =
            move |first| letters().flat_map(move |second| letters().map(move |third| [first, second, third]));
        let names = ('A'..='Z').flat_map(starting_with).map(String::from_iter);
        Ok(Rewriter {
            evaluator: Evaluator::new(module),
            unused_names: Box::new(names.filter(move |name| !words.contains(name.as_str()))),
            edits: Vec::new(),
            pointer_spaces: Vec::new(),
            variables: Vec::new(),
            can_be_uniforms: module.find("uniform").is_none(),
        })
    }

    fn read(&mut self, tokens: &Tokens<'a>) -> Outcome<()> {
        let syntax = parse(tokens)?;
        match syntax.form {
            Form::Requires => self.drop_requirement(tokens, syntax.words),
            Form::Var if tokens.text(syntax.words.start) == SPACE => self.variable(tokens, &syntax)?,
            _ => self.find_pointers(tokens),
        }
        Ok(())
    }

    fn find_pointers(&mut self, tokens: &Tokens) {
        let is_pointer_space = |&at: &usize| {
            tokens.text(at) == SPACE && tokens.kind_before(at) == TEMPLATE_START && tokens.text(at - 2) == "ptr"
        };
        self.pointer_spaces.extend((0..tokens.all().end).filter(is_pointer_space).map(|at| tokens.bytes_of(at)));
    }

    fn replace(&mut self, tokens: &Tokens, at: usize, text: &str) {
        self.edits.push((tokens.bytes_of(at), text.into()));
    }

    /// A list may end with a comma, so a feature goes with the comma after it.
    fn drop_requirement(&mut self, tokens: &Tokens, features: Span) {
        let features = (features.start..features.end).filter(|&at| tokens.kind(at) == WORD);
        let (dropped, kept): (Vec<usize>, Vec<usize>) = features.partition(|&at| tokens.text(at) == LANGUAGE_FEATURE);
        if kept.is_empty() {
            return self.edits.push((tokens.byte_range(tokens.all()), String::new()));
        }
        for at in dropped {
            let end = at + 1 + usize::from(tokens.kind(at + 1) == b',');
            self.edits.push((tokens.byte_range(Span { start: at, end }), String::new()));
        }
    }

    fn variable(&mut self, tokens: &Tokens<'a>, syntax: &Syntax) -> Outcome<()> {
        self.check(tokens, syntax)?;
        let Some(alias) = self.unused_names.next() else {
            fail_at!(tokens, syntax.name, Limit, "the module has too many immediates");
        };
        let space = syntax.words.start;
        self.edits.push((tokens.byte_range(Span { start: 0, end: space }), String::new()));
        self.replace(tokens, space, &format!("alias {alias}"));
        self.edits.push((tokens.byte_range(Span { start: space + 1, end: syntax.name + 1 }), String::new()));
        self.replace(tokens, syntax.name + 1, "=");
        self.variables.push((tokens.text(syntax.name), alias));
        Ok(())
    }

    /// Whatever is wrong must be found here, because the binding stands on a line that the user never wrote.
    fn check(&mut self, tokens: &Tokens, syntax: &Syntax) -> Outcome<()> {
        let name = tokens.text(syntax.name);
        if !syntax.attributes.is_empty() {
            fail_at!(tokens, syntax.attributes.start, Compile, "the immediate `{name}` takes no @group or @binding");
        }
        if let [_, access, ..] = tokens.split(syntax.words)[..] {
            fail_at!(tokens, access.start, Compile, "an immediate takes no access mode");
        }
        if !syntax.value.is_empty() {
            fail_at!(tokens, syntax.value.start, Compile, "an immediate cannot have an initializer");
        }
        match self.evaluator.data_type(tokens, syntax.ty) {
            Ok(ty) if ty.has_bool || ty.runtime_array().is_some() => {
                fail_at!(tokens, syntax.ty.start, Compile, "`{name}` cannot hold a bool or a runtime-sized array")
            }
            Ok(ty) => self.can_be_uniforms &= suits_a_uniform(&ty, &mut FxHashSet::default()),
            // The type may be newer than Sluice, which matters only to an entry point that uses it.
            Err(fault) if fault.error.code() == Code::Unsupported => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    fn finish(mut self) -> Option<String> {
        let space = if self.can_be_uniforms { "uniform" } else { "storage" };
        self.edits.extend(self.pointer_spaces.drain(..).map(|range| (range, space.into())));
        if self.edits.is_empty() {
            return None;
        }
        self.edits.sort_unstable_by_key(|(range, _)| range.start);
        let module = self.evaluator.module;
        let padded = self.edits.into_iter().map(|(range, replacement)| {
            let padding = blank(&module.text()[range.start + replacement.len()..range.end]);
            (range, replacement + &padding)
        });
        let mut text = replace_ranges(module.text(), padded);

        let taken: FxHashSet<(u32, u32)> =
            module.resources().filter_map(|index| self.evaluator.slot(index).ok()).collect();
        let free_bindings = (0..).filter(|&binding| !taken.contains(&(0, binding)));
        for ((name, alias), binding) in self.variables.iter().zip(free_bindings) {
            text += &format!("\n@group(0) @binding({binding}) var<{space}> {name}: {alias};");
        }
        Some(text)
    }
}

/// In a uniform, arrays, their elements and nested structs begin at multiples of 16, and nothing shares the last 16
/// bytes of a nested struct. Types share their parts, so those `seen` before are passed over.
fn suits_a_uniform(ty: &Type, seen: &mut FxHashSet<*const Type>) -> bool {
    match &ty.shape {
        _ if !seen.insert(ty) => true,
        Shape::Sequence(array) if array.class == Class::Array => {
            array.stride.is_multiple_of(16) && suits_a_uniform(&array.element, seen)
        }
        Shape::Struct(structure) => {
            let mut next_free = 0;
            structure.members.iter().all(|member| {
                let is_array = member.ty.as_sequence().is_some_and(|it| it.class == Class::Array);
                let unit = if is_array || matches!(member.ty.shape, Shape::Struct(_)) { 16 } else { 1 };
                let is_placed_well = member.offset >= next_free && member.offset.is_multiple_of(unit);
                next_free = member.offset + member.ty.size.next_multiple_of(unit);
                is_placed_well && suits_a_uniform(&member.ty, seen)
            })
        }
        _ => true,
    }
}
