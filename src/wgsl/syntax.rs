//! Splits one module-scope declaration into its parts. Expressions and bodies stay as tokens.

use super::fault::Outcome;
use super::tokens::{Span, Tokens, kind::*};
use super::words::is_keyword;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// A lone `;`, `const_assert` or `diagnostic`.
    #[default]
    Ignored,
    Enable,
    Requires,
    Alias,
    Struct,
    Const,
    Override,
    Var,
    Function,
}

/// A struct's member or a function's parameter.
pub struct Field {
    pub attributes: Span,
    pub name: usize,
    pub ty: Span,
}

/// Parts that a declaration lacks are empty.
#[derive(Default)]
pub struct Syntax {
    pub form: Form,
    pub attributes: Span,
    pub name: usize,
    /// A variable's address space and access, or a directive's extensions.
    pub words: Span,
    /// For a function, the return type with its attributes.
    pub ty: Span,
    /// An initializer, or a function's body.
    pub value: Span,
    pub fields: Vec<Field>,
}

pub fn parse(tokens: &Tokens) -> Outcome<Syntax> {
    let mut parser = Parser { tokens, at: 0 };
    let mut syntax = Syntax { attributes: parser.attributes()?, ..Syntax::default() };
    syntax.form = match tokens.text(parser.at) {
        ";" if syntax.attributes.is_empty() => return Ok(syntax),
        "const_assert" | "diagnostic" => Form::Ignored,
        "enable" => Form::Enable,
        "requires" => Form::Requires,
        "alias" => Form::Alias,
        "struct" => Form::Struct,
        "const" => Form::Const,
        "override" => Form::Override,
        "var" => Form::Var,
        "fn" => Form::Function,
        _ => return Err(tokens.expected(parser.at, "a declaration")),
    };
    parser.at += 1;
    match syntax.form {
        Form::Struct => parser.structure(&mut syntax)?,
        Form::Function => parser.function(&mut syntax)?,
        _ => parser.up_to_semicolon(&mut syntax)?,
    }
    Ok(syntax)
}

struct Parser<'a> {
    tokens: &'a Tokens<'a>,
    at: usize,
}

impl Parser<'_> {
    fn next_is(&self, kind: u8) -> bool {
        self.tokens.kind(self.at) == kind
    }

    fn accept(&mut self, kind: u8) -> bool {
        let found = self.next_is(kind);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, kind: u8, what: &str) -> Outcome<()> {
        if self.accept(kind) { Ok(()) } else { Err(self.tokens.expected(self.at, what)) }
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.at }
    }

    fn name(&mut self, what: &str) -> Outcome<usize> {
        if !self.next_is(WORD) || is_keyword(self.tokens.text(self.at)) {
            return Err(self.tokens.expected(self.at, what));
        }
        self.at += 1;
        Ok(self.at - 1)
    }

    fn attributes(&mut self) -> Outcome<Span> {
        let start = self.at;
        while self.accept(b'@') {
            self.expect(WORD, "an attribute's name")?;
            self.at = self.tokens.attribute_at(self.at - 2).end;
        }
        Ok(self.since(start))
    }

    /// What is inside the template list that comes next, if one does.
    fn template(&mut self) -> Outcome<Span> {
        let open = self.at;
        match self.tokens.kind(open) {
            b'<' => return Err(self.tokens.expected(open, "a list that ends with `>`")),
            TEMPLATE_START => self.at = self.tokens.after(open),
            _ => return Ok(Span::default()),
        }
        Ok(self.tokens.inside(open))
    }

    fn ty(&mut self) -> Outcome<Span> {
        let start = self.name("a type")?;
        self.template()?;
        Ok(self.since(start))
    }

    /// Checks that operands and operators alternate, which is what finds a missing `;`.
    fn expression(&mut self) -> Outcome<Span> {
        let start = self.at;
        loop {
            while matches!(self.tokens.kind(self.at), b'-' | b'!' | b'~' | b'*' | b'&') {
                self.at += 1;
            }
            if !matches!(self.tokens.kind(self.at), WORD | NUMBER | b'(') {
                return Err(self.tokens.expected(self.at, "an expression"));
            }
            self.at = self.tokens.after(self.at);
            while matches!(self.tokens.kind(self.at), TEMPLATE_START | b'(' | b'[' | b'.') {
                self.at = self.tokens.after(self.at) + usize::from(self.next_is(b'.'));
            }
            if precedence(self.tokens.kind(self.at)).is_none() {
                return Ok(self.since(start));
            }
            self.at += 1;
        }
    }

    fn fields(&mut self, closer: u8, after_field: &str) -> Outcome<Vec<Field>> {
        let mut fields = Vec::new();
        while !self.accept(closer) {
            let (attributes, name) = (self.attributes()?, self.name("a name")?);
            self.expect(b':', "`:`")?;
            fields.push(Field { attributes, name, ty: self.ty()? });
            if !self.next_is(closer) {
                self.expect(b',', after_field)?;
            }
        }
        Ok(fields)
    }

    fn structure(&mut self, syntax: &mut Syntax) -> Outcome<()> {
        syntax.name = self.name("a name")?;
        self.expect(b'{', "`{`")?;
        syntax.fields = self.fields(b'}', "`,` or `}`")?;
        if syntax.fields.is_empty() { Err(self.tokens.expected(self.at - 1, "a member")) } else { Ok(()) }
    }

    fn function(&mut self, syntax: &mut Syntax) -> Outcome<()> {
        syntax.name = self.name("a name")?;
        self.expect(b'(', "`(`")?;
        syntax.fields = self.fields(b')', "`,` or `)`")?;
        let start = self.at;
        if self.accept(ARROW) {
            self.attributes()?;
            self.ty()?;
        }
        self.attributes()?;
        syntax.ty = self.since(start);
        syntax.value = self.tokens.inside(self.at);
        self.expect(b'{', "`{`")
    }

    fn up_to_semicolon(&mut self, syntax: &mut Syntax) -> Outcome<()> {
        match syntax.form {
            Form::Ignored => drop(self.expression()?),
            Form::Enable | Form::Requires => {
                let start = self.at;
                self.expect(WORD, "an extension's name")?;
                while self.accept(b',') && self.accept(WORD) {}
                syntax.words = self.since(start);
            }
            Form::Alias => {
                syntax.name = self.name("a name")?;
                self.expect(b'=', "`=`")?;
                syntax.ty = self.ty()?;
            }
            form => {
                if form == Form::Var {
                    syntax.words = self.template()?;
                }
                syntax.name = self.name("a name")?;
                if self.accept(b':') {
                    syntax.ty = self.ty()?;
                }
                if form == Form::Const || syntax.ty.is_empty() || self.next_is(b'=') {
                    self.expect(b'=', if syntax.ty.is_empty() { "`:` or `=`" } else { "`=`" })?;
                    syntax.value = self.expression()?;
                }
            }
        }
        self.expect(b';', "`;`")
    }
}

/// How tightly a binary operator binds. WGSL demands parentheses wherever its order would differ from C's.
pub fn precedence(kind: u8) -> Option<u8> {
    Some(match kind {
        AND | OR => 0,
        b'&' | b'|' | b'^' => 1,
        b'<' | b'>' | AT_MOST | AT_LEAST | EQUAL | NOT_EQUAL => 2,
        SHIFT_LEFT | SHIFT_RIGHT => 3,
        b'+' | b'-' => 4,
        b'*' | b'/' | b'%' => 5,
        _ => return None,
    })
}
