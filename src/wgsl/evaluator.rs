//! Gives declarations their meaning, on demand and once each, with what they use evaluated first.

use super::constant::Constant;
use super::fault::{Outcome, fail_at};
use super::module::{Module, Role, Visits};
use super::overrides::Override;
use super::resource::Resource;
use super::scalar::{Kind, Scalar};
use super::syntax::{Form, Syntax};
use super::tokens::{Span, Tokens};
use super::types::{StructBuilder, Type};
use crate::error;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Meaning {
    Constant(Constant),
    Type(Rc<Type>),
    /// A texture or sampler type.
    Handle(Resource),
    /// `buffer<N>`: bytes that only the function bodies give a type. The size is 0 for a plain `buffer`.
    Bytes(u64),
}

pub struct Evaluator<'a> {
    pub module: &'a Module,
    /// The caller's values for overrides, by declaration.
    pub given: BTreeMap<usize, Override>,
    /// How deep the current expression is.
    pub depth: usize,
    /// A failure is kept like a value, and matters only to those who look it up.
    meanings: FxHashMap<usize, Outcome<Meaning>>,
    visits: Visits,
    is_in_declaration: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(module: &'a Module) -> Self {
        let (given, meanings, visits) = Default::default();
        Evaluator { module, given, depth: 0, meanings, visits, is_in_declaration: false }
    }

    pub fn meaning_of(&mut self, index: usize) -> Outcome<Meaning> {
        // Inside a declaration all that it uses is ready, so a chain of them never deepens the stack.
        if !self.is_in_declaration {
            let order = self.module.visit(index, &mut self.visits)?;
            let outer_depth = std::mem::take(&mut self.depth);
            self.is_in_declaration = true;
            for next in order {
                if let Some(meaning) = self.declaration(next).transpose() {
                    self.meanings.insert(next, meaning);
                }
            }
            (self.depth, self.is_in_declaration) = (outer_depth, false);
        }
        let declaration = &self.module.declarations[index];
        self.meanings.get(&index).cloned().unwrap_or_else(|| {
            Err(declaration.fault(error!(Compile, "`{:.40}` is used as a type or a constant", declaration.name)))
        })
    }

    /// The argument of an attribute such as `@binding`, if it is there.
    pub fn attribute(&mut self, tokens: &Tokens, attributes: Span, name: &str) -> Outcome<Option<u32>> {
        let Some(at) = tokens.find_attribute(attributes, name) else { return Ok(None) };
        let [argument] = tokens.split(tokens.inside(at + 1))[..] else {
            fail_at!(tokens, at, Compile, "@{name} takes one argument");
        };
        self.count(tokens, argument, 0, name).map(Some)
    }

    /// An integer of at least `least` that fits a u32. `what` names it in the error.
    pub fn count(&mut self, tokens: &Tokens, span: Span, least: u32, what: &str) -> Outcome<u32> {
        let integer = self.expression(tokens, span)?.integer().map_err(|error| tokens.fault(span.start, error))?;
        match u32::try_from(integer) {
            Ok(count) if count >= least => Ok(count),
            _ => fail_at!(tokens, span.start, Compile, "{what} must be from {least} to {}, but is {integer}", u32::MAX),
        }
    }

    /// None for variables and functions.
    fn declaration(&mut self, index: usize) -> Outcome<Option<Meaning>> {
        if !matches!(self.module.declarations[index].role, Role::Type | Role::Const | Role::Override { .. }) {
            return Ok(None);
        }
        let (tokens, syntax) = &self.module.syntax_of(index)?;
        Ok(Some(match syntax.form {
            Form::Alias => self.named(tokens, syntax.ty)?,
            Form::Struct => Meaning::Type(self.structure(tokens, syntax)?),
            Form::Const => Meaning::Constant(self.initializer(tokens, syntax)?),
            _ => Meaning::Constant(Constant::Scalar(self.overridable(
                tokens,
                syntax,
                self.given.get(&index).copied(),
            )?)),
        }))
    }

    fn structure(&mut self, tokens: &Tokens, syntax: &Syntax) -> Outcome<Rc<Type>> {
        let mut builder = StructBuilder::default();
        for field in &syntax.fields {
            let ty = self.data_type(tokens, field.ty)?;
            let align = self.attribute(tokens, field.attributes, "align")?.map(u64::from);
            let size = self.attribute(tokens, field.attributes, "size")?.map(u64::from);
            builder.add(tokens.text(field.name), ty, align, size).map_err(|error| tokens.fault(field.name, error))?;
        }
        builder.finish().map_err(|error| tokens.fault(syntax.name, error))
    }

    fn initializer(&mut self, tokens: &Tokens, syntax: &Syntax) -> Outcome<Constant> {
        let value = self.expression(tokens, syntax.value)?;
        if syntax.ty.is_empty() {
            return Ok(value);
        }
        value.coerce(&self.data_type(tokens, syntax.ty)?).map_err(|error| tokens.fault(syntax.value.start, error))
    }

    fn overridable(&mut self, tokens: &Tokens, syntax: &Syntax, given: Option<Override>) -> Outcome<Scalar> {
        let at_name = |error| tokens.fault(syntax.name, error);
        let Some(given) = given else {
            let default = self.initializer(tokens, syntax)?.scalar().map_err(at_name)?;
            return default.coerce(default.kind.concrete()).map_err(at_name);
        };
        let (kind, name) = (self.override_kind(tokens, syntax)?, tokens.text(syntax.name));
        given.as_scalar(kind).map_err(|error| at_name(error.within(format_args!("constant \"{name}\""))))
    }

    /// None where it comes from a default that Sluice cannot evaluate.
    pub fn override_kind(&mut self, tokens: &Tokens, syntax: &Syntax) -> Outcome<Option<Kind>> {
        if !syntax.ty.is_empty() {
            return self.scalar_kind(tokens, syntax.ty).map(Some);
        }
        Ok(self.initializer(tokens, syntax).ok().and_then(|default| default.kind()).map(Kind::concrete))
    }
}
