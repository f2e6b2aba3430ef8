//! Finds the names that code takes from outside itself.

use super::syntax::Syntax;
use super::tokens::{Span, Tokens, kind::*};
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Locals<'a> {
    in_order: Vec<&'a str>,
    counts: FxHashMap<&'a str, u32>,
}

impl<'a> Locals<'a> {
    fn declare(&mut self, name: &'a str) {
        self.in_order.push(name);
        *self.counts.entry(name).or_default() += 1;
    }

    fn keep_first(&mut self, count: usize) {
        for name in self.in_order.drain(count.min(self.in_order.len())..) {
            *self.counts.entry(name).or_default() -= 1;
        }
    }

    fn has(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|&count| count > 0)
    }
}

/// Calls `found` with the index of each word of a declaration that may name another.
pub fn free_names_of_declaration(tokens: &Tokens, syntax: &Syntax, found: &mut dyn FnMut(usize)) {
    let mut locals = Locals::default();
    let mut walk_both = |attributes, ty| {
        walk(tokens, attributes, &mut locals, found);
        walk(tokens, ty, &mut locals, found);
    };
    syntax.fields.iter().for_each(|field| walk_both(field.attributes, field.ty));
    walk_both(syntax.attributes, syntax.ty);
    // Parameters are in scope in the body alone.
    if !syntax.value.is_empty() {
        syntax.fields.iter().for_each(|parameter| locals.declare(tokens.text(parameter.name)));
        walk(tokens, syntax.value, &mut locals, found);
    }
}

pub fn free_names_of_statements(tokens: &Tokens, found: &mut dyn FnMut(usize)) {
    walk(tokens, tokens.all(), &mut Locals::default(), found);
}

/// The index of the name that the `let`, `var` or `const` at `keyword` declares.
pub fn declared_name(tokens: &Tokens, keyword: usize) -> usize {
    if tokens.kind(keyword + 1) == TEMPLATE_START { tokens.after(keyword + 1) } else { keyword + 1 }
}

fn walk<'a>(tokens: &Tokens<'a>, span: Span, locals: &mut Locals<'a>, found: &mut dyn FnMut(usize)) {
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
            b';' => being_declared.take().into_iter().for_each(|name| locals.declare(name)),
            b'@' if matches!(tokens.text(at + 1), "builtin" | "interpolate" | "diagnostic") => {
                at = tokens.attribute_at(at).end - 1;
            }
            WORD if !matches!(tokens.kind_before(at), b'.' | b'@') => match tokens.text(at) {
                "for" => for_start = Some(locals.in_order.len()),
                "let" | "var" | "const" => {
                    at = declared_name(tokens, at);
                    being_declared = Some(tokens.text(at));
                }
                name if !locals.has(name) => found(at),
                _ => {}
            },
            _ => {}
        }
        at += 1;
    }
}
