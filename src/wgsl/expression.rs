//! Evaluates expressions and type names straight from their tokens.

use super::constant::{Constant, dimensions, inferred_type, vector_or_matrix};
use super::evaluator::{Evaluator, Meaning};
use super::fault::{Outcome, fail_at};
use super::resource::handle_type;
use super::scalar::{Kind, Scalar};
use super::syntax::precedence;
use super::tokens::{Span, Tokens, kind::*};
use super::types::{Class, Shape, Type};
use super::words::is_listed;
use super::{MAX_NESTING, builtins};
use std::rc::Rc;

const EXTENSIONS_WITHOUT_NEW_TYPES: &str = "f16 subgroups clip_distances dual_source_blending primitive_index";

impl Evaluator<'_> {
    pub fn expression(&mut self, tokens: &Tokens, span: Span) -> Outcome<Constant> {
        self.descend(tokens, span)?;
        let value = self.operations(tokens, span);
        self.depth -= 1;
        value
    }

    /// What a name, with its template list if it has one, stands for.
    pub fn named(&mut self, tokens: &Tokens, span: Span) -> Outcome<Meaning> {
        let has_template = tokens.kind(span.start + 1) == TEMPLATE_START;
        if tokens.kind(span.start) != WORD || span.end != tokens.after(span.start + usize::from(has_template)) {
            return Err(tokens.expected(span.start, "a type"));
        }
        if let Some(index) = self.module.find(tokens.text(span.start)) {
            return if has_template {
                Err(tokens.expected(span.start + 1, "no template list"))
            } else {
                self.meaning_of(index)
            };
        }
        let arguments = if has_template { tokens.split(tokens.inside(span.start + 1)) } else { Vec::new() };
        self.descend(tokens, span)?;
        let meaning = self.predeclared(tokens, span.start, &arguments);
        self.depth -= 1;
        meaning
    }

    pub fn data_type(&mut self, tokens: &Tokens, span: Span) -> Outcome<Rc<Type>> {
        match self.named(tokens, span)? {
            Meaning::Type(ty) => Ok(ty),
            _ => Err(tokens.expected(span.start, "a data type")),
        }
    }

    pub fn scalar_kind(&mut self, tokens: &Tokens, span: Span) -> Outcome<Kind> {
        match self.data_type(tokens, span)?.shape {
            Shape::Scalar(kind) => Ok(kind),
            _ => Err(tokens.expected(span.start, "a scalar type")),
        }
    }

    fn descend(&mut self, tokens: &Tokens, span: Span) -> Outcome<()> {
        if self.depth > MAX_NESTING {
            return Err(tokens.fault(span.start, super::too_deep()));
        }
        self.depth += 1;
        Ok(())
    }

    fn predeclared(&mut self, tokens: &Tokens, at: usize, arguments: &[Span]) -> Outcome<Meaning> {
        let name = tokens.text(at);
        let ty = match (name, Kind::named(name), dimensions(name), arguments) {
            ("true" | "false", _, _, []) => {
                return Ok(Meaning::Constant(Constant::Scalar(Scalar::flag(name == "true"))));
            }
            (_, Some(kind), _, []) => Ok(Type::scalar(kind)),
            ("atomic", _, _, &[inner]) => match self.data_type(tokens, inner)? {
                ty if ty.kind.is_some_and(Kind::is_integer) => Ok(ty),
                _ => return Err(tokens.expected(inner.start, "i32 or u32")),
            },
            ("buffer", _, _, []) => return Ok(Meaning::Bytes(0)),
            ("buffer", _, _, &[size]) => return Ok(Meaning::Bytes(self.count(tokens, size, 1, "a size")?.into())),
            ("array", _, _, &[element]) => Type::sequence(Class::Array, self.data_type(tokens, element)?, None),
            ("array", _, _, &[element, count]) => {
                let element = self.data_type(tokens, element)?;
                Type::sequence(Class::Array, element, Some(self.count(tokens, count, 1, "an array's length")?.into()))
            }
            (_, _, Some((rows, columns, [])), &[scalar]) => {
                vector_or_matrix(self.scalar_kind(tokens, scalar)?, rows, columns)
            }
            (_, _, Some((rows, columns, &[suffix])), []) => match Kind::of_suffix(suffix) {
                Some(kind) if kind.is_float() || columns.is_none() => vector_or_matrix(kind, rows, columns),
                _ => return self.unknown(tokens, at),
            },
            ("array" | "atomic", ..) | (_, Some(_), ..) | (_, _, Some((_, _, [])), _) => {
                fail_at!(tokens, at, Compile, "`{name}` has the wrong number of template arguments")
            }
            _ => match handle_type(self, tokens, at, arguments)? {
                Some(resource) => return Ok(Meaning::Handle(resource)),
                None => return self.unknown(tokens, at),
            },
        };
        ty.map(Meaning::Type).map_err(|error| tokens.fault(at, error))
    }

    fn unknown(&self, tokens: &Tokens, at: usize) -> Outcome<Meaning> {
        let name = tokens.text(at);
        // Only the first few are looked at, because a module can fail many times and enable many things.
        if self.module.enables().iter().take(16).any(|extension| !is_listed(EXTENSIONS_WITHOUT_NEW_TYPES, extension)) {
            fail_at!(
                tokens,
                at,
                Unsupported,
                "`{name}` is not declared; if an extension adds it, Sluice does not know it"
            );
        }
        fail_at!(tokens, at, Compile, "`{name}` is not a known type or constant")
    }

    /// Operator precedence with a stack of its own, so that only brackets recurse.
    fn operations(&mut self, tokens: &Tokens, span: Span) -> Outcome<Constant> {
        let mut waiting: Vec<(Constant, usize)> = Vec::new();
        let mut at = span.start;
        loop {
            let mut value = self.operand(tokens, &mut at)?;
            let next = precedence(tokens.kind(at));
            while let Some((left, operator)) =
                waiting.pop_if(|(_, operator)| precedence(tokens.kind(*operator)) >= next)
            {
                value = left.binary(tokens.kind(operator), value).map_err(|error| tokens.fault(operator, error))?;
            }
            // `&&` and `||` do not mix without parentheses, so one that short-circuits settles the whole span.
            let truth =
                if let Constant::Scalar(Scalar { kind: Kind::Bool, int, .. }) = value { Some(int) } else { None };
            if at >= span.end || matches!((truth, tokens.kind(at)), (Some(0), AND) | (Some(1), OR)) {
                return Ok(value);
            }
            if next.is_none() {
                return Err(tokens.expected(at, "an operator"));
            }
            waiting.push((value, at));
            at += 1;
        }
    }

    fn operand(&mut self, tokens: &Tokens, at: &mut usize) -> Outcome<Constant> {
        let start = *at;
        while matches!(tokens.kind(*at), b'-' | b'!' | b'~') {
            *at += 1;
        }
        let prefixes = start..*at;
        let mut value = self.primary(tokens, at)?;
        loop {
            let postfix = *at;
            let part = match tokens.kind(postfix) {
                b'[' => self.expression(tokens, tokens.inside(postfix))?.integer().and_then(|index| value.part(index)),
                b'.' => value.member(tokens.text(postfix + 1)),
                _ => break,
            };
            value = part.map_err(|error| tokens.fault(postfix + 1, error))?;
            *at = tokens.after(postfix) + usize::from(tokens.kind(postfix) == b'.');
        }
        for prefix in prefixes.rev() {
            let applied = Constant::zip(&[value], &|lane| lane[0].unary(tokens.kind(prefix)));
            value = applied.map_err(|error| tokens.fault(prefix, error))?;
        }
        Ok(value)
    }

    fn primary(&mut self, tokens: &Tokens, at: &mut usize) -> Outcome<Constant> {
        let start = *at;
        *at = tokens.after(start + usize::from(tokens.kind(start + 1) == TEMPLATE_START));
        let name = Span { start, end: *at };
        match tokens.kind(start) {
            NUMBER => {
                Scalar::literal(tokens.text(start)).map(Constant::Scalar).map_err(|error| tokens.fault(start, error))
            }
            b'(' => self.expression(tokens, tokens.inside(start)),
            WORD if tokens.kind(name.end) == b'(' => {
                *at = tokens.after(name.end);
                self.call(tokens, name)
            }
            WORD => match self.named(tokens, name)? {
                Meaning::Constant(value) => Ok(value),
                _ => Err(tokens.expected(start, "a value")),
            },
            _ => Err(tokens.expected(start, "an expression")),
        }
    }

    fn call(&mut self, tokens: &Tokens, callee: Span) -> Outcome<Constant> {
        let mut arguments = Vec::new();
        for argument in tokens.split(tokens.inside(callee.end)) {
            arguments.push(self.expression(tokens, argument)?);
        }
        let name = tokens.text(callee.start);
        let has_template = callee.end > callee.start + 1;
        let is_predeclared = self.module.find(name).is_none();
        let names_type = Kind::named(name).is_some() || matches!(dimensions(name), Some((_, _, [_])));
        let value = match &arguments[..] {
            [value] if is_predeclared && has_template && name == "bitcast" => {
                let target = tokens.split(tokens.inside(callee.start + 1)).pop().unwrap_or(callee);
                builtins::bitcast(value.clone(), self.data_type(tokens, target)?.kind.unwrap_or(Kind::U32))
            }
            _ if is_predeclared && !has_template && !names_type => match inferred_type(name, &arguments) {
                Some(ty) => ty.and_then(|ty| Constant::construct(&ty, &arguments)),
                None => builtins::call(name, &arguments),
            },
            _ => Constant::construct(&self.data_type(tokens, callee)?, &arguments),
        };
        value.map_err(|error| tokens.fault(callee.start, error))
    }
}
