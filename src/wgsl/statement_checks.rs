//! Refuses pasted statements that fail to assign what their author meant them to.
//!
//! A kernel's compile error travels with the buffers that it writes. After `yy = 2 * x;` or `y == 2 * x;` the buffer
//! `y` is not among those, so reading it would quietly give its old contents. Such mistakes must therefore be found
//! here, at the call. Expressions are left to the browser, because a mistake in one does not hide an assignment.

use super::fault::{Outcome, fail_at};
use super::lexer::Lexer;
use super::scope::{declared_name, free_names_of_statements};
use super::statements::may_write;
use super::tokens::{Span, Tokens, kind::*};
use crate::error::Result;
use rustc_hash::FxHashSet;

/// What the code around the app's text declares.
pub struct Surroundings<'a> {
    pub arguments: &'a FxHashSet<&'a str>,
    /// By the prelude.
    pub declared: &'a FxHashSet<&'a str>,
    /// That code keeps the names which begin with this to itself.
    pub reserved_prefix: &'a str,
}

/// Checks that each statement has the form of one, and that whatever they assign is a local or an argument. Gives
/// whether there is any statement. `buffers` are the arguments that nothing but the statements could use.
pub fn check_statements(statements: &str, buffers: &[&str], surroundings: &Surroundings) -> Result<bool> {
    with_free_names(statements, |tokens, free| {
        check_forms(tokens, 0, surroundings)?;
        check_free_names(tokens, free, surroundings)?;
        check_hiding_locals(tokens, buffers, free)?;
        Ok((0..tokens.all().end).any(|at| !matches!(tokens.kind(at), b';' | b'{' | b'}')))
    })
}

/// Checks that the text is not empty, and holds no statement.
pub fn check_expression(expression: &str, surroundings: &Surroundings) -> Result<()> {
    with_free_names(expression, |tokens, free| match clause_from(tokens, 0) {
        0 => Err(tokens.expected(0, "an expression")),
        end if tokens.kind(end) != END => Err(tokens.expected(end, "the end of the expression")),
        _ => check_free_names(tokens, free, surroundings),
    })
}

fn with_free_names<T>(text: &str, check: impl FnOnce(&Tokens, &[usize]) -> Outcome<T>) -> Result<T> {
    super::check_length(text.len())?;
    let outcome = Lexer::new(text, 0).remainder().and_then(|tokens| {
        let mut free = Vec::new();
        free_names_of_statements(&tokens, &mut |at| free.push(at));
        check(&tokens, &free)
    });
    outcome.map_err(|fault| fault.locate(text))
}

/// Steps from one statement to the next. It walks into blocks as it meets them, so nesting costs no recursion.
pub(super) fn check_forms(tokens: &Tokens, mut at: usize, surroundings: &Surroundings) -> Outcome<()> {
    while tokens.kind(at) != END {
        at = match tokens.text(at) {
            ";" | "{" | "}" => at + 1,
            "@" => tokens.attribute_at(at).end,
            "else" if tokens.text(at + 1) == "if" => at + 1,
            "if" | "else" | "switch" | "case" | "default" | "loop" | "continuing" | "while" | "for" => {
                if tokens.text(at) == "for" && tokens.kind(at + 1) == b'(' {
                    check_for_header(tokens, tokens.inside(at + 1), surroundings)?;
                }
                end_of_clause(tokens, at, b'{', "`{`")?
            }
            _ => {
                let end = clause_from(tokens, at);
                check_simple_statement(tokens, Span { start: at, end }, surroundings)?;
                end_of_clause(tokens, end, b';', "`;`")?
            }
        };
    }
    Ok(())
}

/// The index of the next semicolon or brace, or of the end of the brackets that `start` is in.
fn clause_from(tokens: &Tokens, start: usize) -> usize {
    let mut at = start;
    while !matches!(tokens.kind(at), b';' | b'{' | b'}' | b')' | END) {
        at = tokens.after(at);
    }
    at
}

fn end_of_clause(tokens: &Tokens, start: usize, kind: u8, name: &str) -> Outcome<usize> {
    let end = clause_from(tokens, start);
    if tokens.kind(end) == kind { Ok(end) } else { Err(tokens.expected(end, name)) }
}

/// The first and the last of a header's three parts are statements.
fn check_for_header(tokens: &Tokens, header: Span, surroundings: &Surroundings) -> Outcome<()> {
    let first_end = end_of_clause(tokens, header.start, b';', "`;`")?;
    let last_start = end_of_clause(tokens, first_end + 1, b';', "`;`")? + 1;
    check_simple_statement(tokens, Span { start: header.start, end: first_end }, surroundings)?;
    check_simple_statement(tokens, Span { start: last_start, end: header.end }, surroundings)
}

fn check_simple_statement(tokens: &Tokens, statement: Span, surroundings: &Surroundings) -> Outcome<()> {
    let Span { start, end } = statement;
    let first = tokens.text(start);
    if let Some(second) =
        tokens.outermost(statement).filter(|&at| matches!(tokens.kind(at), b'=' | COMPOUND_ASSIGNMENT)).nth(1)
    {
        fail_at!(tokens, second, Compile, "a statement has one assignment; is a `;` missing before this one?");
    }
    let has_keyword =
        matches!(first, "let" | "var" | "const" | "const_assert" | "return" | "break" | "continue" | "discard");
    // The only built-in functions that can be called for effect are the atomics, and barriers, which take no arguments.
    let may_be_called = surroundings.declared.contains(first) || first.starts_with("atomic") || end == start + 3;
    let is_bare_call =
        tokens.kind(start) == WORD && tokens.kind(start + 1) == b'(' && tokens.after(start + 1) == end && may_be_called;
    if statement.is_empty() || has_keyword || is_bare_call {
        return Ok(());
    }
    // Step over what is assigned: a name or parentheses, perhaps behind pointer operators, then members and indices.
    let mut at = (start..end).find(|&at| !matches!(tokens.kind(at), b'*' | b'&')).unwrap_or(end);
    if !matches!(tokens.kind(at), WORD | b'(') {
        return Err(tokens.expected(at, "a statement"));
    }
    at = tokens.after(at);
    loop {
        at = match [tokens.kind(at), tokens.kind(at + 1)] {
            [b'.', WORD] => at + 2,
            [b'[', _] => tokens.after(at),
            [b'=' | COMPOUND_ASSIGNMENT, _] => return Ok(()),
            [b'+', b'+'] | [b'-', b'-'] if at + 2 == end => return Ok(()),
            _ => return Err(tokens.expected(at, "an assignment")),
        };
    }
}

pub(super) fn check_free_names(tokens: &Tokens, free: &[usize], surroundings: &Surroundings) -> Outcome<()> {
    let Surroundings { arguments, declared, reserved_prefix } = surroundings;
    for at in free.iter().copied().filter(|&at| !arguments.contains(tokens.text(at))) {
        let name = tokens.text(at);
        // In `let a: f32 = 1.0;` a type stands before the `=`.
        if name != "_" && tokens.kind_before(at) != b':' && may_write(tokens, at) {
            fail_at!(tokens, at, Compile, "`{name:.40}` is assigned, but is neither an argument nor a local variable");
        }
        if name.starts_with(reserved_prefix) && !declared.contains(name) {
            fail_at!(tokens, at, Compile, "`{name:.40}` is neither an argument nor a local variable");
        }
    }
    Ok(())
}

/// `let y = 2 * x;` is valid, but if no mention of `y` reaches the buffer of that name, it was meant to be assigned.
fn check_hiding_locals(tokens: &Tokens, buffers: &[&str], free: &[usize]) -> Outcome<()> {
    let reached: FxHashSet<&str> = free.iter().map(|&at| tokens.text(at)).collect();
    let unreached: FxHashSet<&str> = buffers.iter().copied().filter(|name| !reached.contains(name)).collect();
    for start in (0..tokens.all().end).filter(|&at| matches!(tokens.text(at), "let" | "var" | "const")) {
        let at = declared_name(tokens, start);
        let (keyword, name) = (tokens.text(start), tokens.text(at));
        if unreached.contains(name) {
            fail_at!(
                tokens,
                at,
                Compile,
                "`{keyword} {name:.40}` declares a local that hides the buffer, which is never used; \
                 to assign the buffer, drop `{keyword}`"
            );
        }
    }
    Ok(())
}
