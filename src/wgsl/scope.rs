//! Finds the names that code takes from outside itself, and the locals that its other names stand for.

use super::syntax::Syntax;
use super::tokens::{Span, Tokens, kind::*};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Locals<'a> {
    /// Each name, and the declaration that it hides.
    in_order: Vec<(&'a str, Option<usize>)>,
    /// The index of the name in its declaration.
    visible: FxHashMap<&'a str, usize>,
}

impl<'a> Locals<'a> {
    fn declare(&mut self, tokens: &Tokens<'a>, at: usize) {
        let name = tokens.text(at);
        self.in_order.push((name, self.visible.insert(name, at)));
    }

    fn keep_first(&mut self, count: usize) {
        for (name, hidden) in self.in_order.drain(count.min(self.in_order.len())..).rev() {
            match hidden {
                Some(at) => self.visible.insert(name, at),
                None => self.visible.remove(name),
            };
        }
    }
}

/// Calls `found` with the index of each word of a declaration that may name another.
pub fn free_names_of_declaration(tokens: &Tokens, syntax: &Syntax, found: &mut dyn FnMut(usize)) {
    names_of_declaration(tokens, syntax, &mut only_free(found));
}

/// Gets the index of a word and, if it names a parameter or a local, the index of the name in that one's declaration.
type Visitor<'a> = dyn FnMut(usize, Option<usize>) + 'a;

fn only_free(found: &mut dyn FnMut(usize)) -> impl FnMut(usize, Option<usize>) {
    |at, declared_at| {
        if declared_at.is_none() {
            found(at);
        }
    }
}

pub fn names_of_declaration(tokens: &Tokens, syntax: &Syntax, found: &mut Visitor) {
    let mut locals = Locals::default();
    let mut walk_both = |attributes, ty| {
        walk(tokens, attributes, &mut locals, found);
        walk(tokens, ty, &mut locals, found);
    };
    syntax.fields.iter().for_each(|field| walk_both(field.attributes, field.ty));
    walk_both(syntax.attributes, syntax.ty);
    // Parameters are in scope in the body alone.
    if !syntax.value.is_empty() {
        syntax.fields.iter().for_each(|parameter| locals.declare(tokens, parameter.name));
        walk(tokens, syntax.value, &mut locals, found);
    }
}

pub fn free_names_of_statements(tokens: &Tokens, found: &mut dyn FnMut(usize)) {
    walk(tokens, tokens.all(), &mut Locals::default(), &mut only_free(found));
}

/// The index of the name that the `let`, `var` or `const` at `keyword` declares.
pub fn declared_name(tokens: &Tokens, keyword: usize) -> usize {
    tokens.after_template(keyword)
}

fn walk<'a>(tokens: &Tokens<'a>, span: Span, locals: &mut Locals<'a>, found: &mut Visitor) {
    let mut block_starts = Vec::new();
    // What a `for` header declares ends with the block that follows it.
    let mut for_start = None;
    // A local comes into scope after its initializer.
    let mut being_declared = None;
    let mut at = span.start;
    while at < span.end {
        match tokens.kind(at) {
            b'{' => block_starts.push(for_start.take().unwrap_or(locals.in_order.len())),
            b'}' => locals.keep_first(block_starts.pop().unwrap_or(0)),
            b';' => being_declared.take().into_iter().for_each(|name| locals.declare(tokens, name)),
            b'@' if matches!(tokens.text(at + 1), "builtin" | "interpolate" | "diagnostic") => {
                at = tokens.attribute_at(at).end - 1;
            }
            WORD if !matches!(tokens.kind_before(at), b'.' | b'@') => match tokens.text(at) {
                "for" => for_start = Some(locals.in_order.len()),
                "let" | "var" | "const" => {
                    at = declared_name(tokens, at);
                    being_declared = Some(at);
                }
                name => found(at, locals.visible.get(name).copied()),
            },
            _ => {}
        }
        at += 1;
    }
}
