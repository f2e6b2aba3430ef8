//! Text to tokens, with brackets paired and template lists told from comparisons.

use super::fault::{Fault, Outcome};
use super::lines::is_line_break;
use super::tokens::{Token, Tokens, kind::*};
use super::words::{is_blank, is_word_char};
use crate::error;
use crate::error::Error;
use std::ops::Range;

/// Visits the tokens of each module-scope declaration, in source order.
pub fn each_declaration<'a>(text: &'a str, visit: &mut dyn FnMut(&Tokens<'a>) -> Outcome<()>) -> Outcome<()> {
    let mut lexer = Lexer::new(text, 0);
    loop {
        let tokens = lexer.declaration()?;
        if tokens.all().is_empty() {
            return Ok(());
        }
        visit(&tokens)?;
    }
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    open_brackets: Vec<u32>,
    /// Each `<` that may yet start a template list, and how many brackets were open there.
    candidates: Vec<(u32, u32)>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, offset: u32) -> Self {
        Lexer { text, at: offset as usize, tokens: Vec::new(), open_brackets: Vec::new(), candidates: Vec::new() }
    }

    /// The tokens of the next module-scope declaration; none at the end of the text.
    pub fn declaration(&mut self) -> Outcome<Tokens<'a>> {
        self.read(true)
    }

    /// All the tokens from here to the end of the text.
    pub fn remainder(&mut self) -> Outcome<Tokens<'a>> {
        self.read(false)
    }

    fn read(&mut self, one_declaration: bool) -> Outcome<Tokens<'a>> {
        while self.skip_gap(drop)? < self.text.len() {
            let start = self.at as u32;
            let kind = self.token()?;
            let partner = self.tokens.len() as u32;
            self.tokens.push(Token { kind, start, end: self.at as u32, partner });
            self.track_nesting(kind, partner)?;
            if one_declaration && self.open_brackets.is_empty() && matches!(kind, b';' | b'}') {
                break;
            }
        }
        if let Some(&open) = self.open_brackets.last() {
            let open = self.tokens[open as usize];
            return Err(Fault {
                offset: open.start,
                error: error!(Compile, "`{}` is never closed", open.kind as char),
            });
        }
        Ok(Tokens::new(self.text, std::mem::take(&mut self.tokens)))
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn next_char(&self) -> Option<char> {
        self.text.get(self.at..)?.chars().next()
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        while let Some(c) = self.next_char().filter(|&c| wanted(c)) {
            self.at += c.len_utf8();
        }
    }

    fn skip_one_of(&mut self, bytes: &[u8]) -> bool {
        let found = self.rest().first().is_some_and(|byte| bytes.contains(byte));
        self.at += usize::from(found);
        found
    }

    fn fault(&self, error: Error) -> Fault {
        Fault { offset: self.at as u32, error }
    }

    /// Skips blanks and comments. Returns the offset of the next token, or else of the end.
    pub fn skip_gap(&mut self, mut on_comment: impl FnMut(Range<usize>)) -> Outcome<usize> {
        loop {
            self.skip_while(is_blank);
            let start = self.at;
            match self.rest() {
                [b'/', b'/', ..] => self.skip_while(|c| !is_line_break(c)),
                [b'/', b'*', ..] => self.skip_block_comment()?,
                _ => return Ok(start),
            }
            on_comment(start..self.at);
        }
    }

    fn skip_block_comment(&mut self) -> Outcome<()> {
        let (mut rest, mut depth) = (self.rest(), 0);
        loop {
            (rest, depth) = match rest {
                [b'/', b'*', rest @ ..] => (rest, depth + 1),
                [b'*', b'/', rest @ ..] => (rest, depth - 1),
                [_, rest @ ..] => (rest, depth),
                [] => return Err(self.fault(error!(Compile, "this comment is never closed"))),
            };
            if depth == 0 {
                self.at = self.text.len() - rest.len();
                return Ok(());
            }
        }
    }

    /// Steps over the next token, and gives its kind.
    fn token(&mut self) -> Outcome<u8> {
        let depth = self.open_brackets.len() as u32;
        let (kind, length) = match *self.rest() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.skip_number();
                (NUMBER, 0)
            }
            [b'>', ..] if self.candidates.last().is_some_and(|&(_, at_depth)| at_depth == depth) => (TEMPLATE_END, 1),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (COMPOUND_ASSIGNMENT, 3),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (COMPOUND_ASSIGNMENT, 2),
            [b'<', b'<', ..] => (SHIFT_LEFT, 2),
            [b'>', b'>', ..] => (SHIFT_RIGHT, 2),
            [b'<', b'=', ..] => (AT_MOST, 2),
            [b'>', b'=', ..] => (AT_LEAST, 2),
            [b'=', b'=', ..] => (EQUAL, 2),
            [b'!', b'=', ..] => (NOT_EQUAL, 2),
            [b'&', b'&', ..] => (AND, 2),
            [b'|', b'|', ..] => (OR, 2),
            [b'-', b'>', ..] => (ARROW, 2),
            // `--` stays two tokens, because `a--b` subtracts a negation.
            [byte @ (b'!' | b'%' | b'&' | b'('..=b'/' | b':'..=b'>' | b'@' | b'[' | b']' | b'^' | b'{'..=b'~'), ..] => {
                (byte, 1)
            }
            _ => {
                let c = self.next_char().unwrap_or_default();
                if !is_word_char(c) {
                    return Err(self.fault(error!(Compile, "unexpected character `{c}` (U+{:04X})", u32::from(c))));
                }
                self.skip_while(is_word_char);
                (WORD, 0)
            }
        };
        self.at += length;
        Ok(kind)
    }

    fn skip_number(&mut self) {
        let is_hex = matches!(self.rest(), [b'0', b'x' | b'X', ..]);
        let (digits, exponent): (&[u8], _) =
            if is_hex { (b"0123456789.abcdefABCDEF", b"pP") } else { (b"0123456789.", b"eE") };
        self.at += 2 * usize::from(is_hex);
        while self.skip_one_of(digits) {}
        if self.skip_one_of(exponent) {
            self.skip_one_of(b"+-");
        }
        self.skip_while(is_word_char);
    }

    /// Pairs brackets, and runs the specification's template list discovery.
    fn track_nesting(&mut self, kind: u8, index: u32) -> Outcome<()> {
        let depth = self.open_brackets.len() as u32;
        if matches!(kind, b'=' | COMPOUND_ASSIGNMENT | b';' | b':' | b'{' | b'}') {
            self.candidates.clear();
        } else if matches!(kind, AND | OR | b')' | b']') {
            while self.candidates.pop_if(|(_, at_depth)| *at_depth >= depth).is_some() {}
        }
        match kind {
            b'<' if matches!(self.tokens[..], [.., Token { kind: WORD, .. }, _]) => {
                self.candidates.push((index, depth))
            }
            TEMPLATE_END => {
                if let Some((start, _)) = self.candidates.pop() {
                    self.tokens[start as usize].kind = TEMPLATE_START;
                    self.tokens[start as usize].partner = index;
                }
            }
            b'(' | b'[' | b'{' => self.open_brackets.push(index),
            b')' | b']' | b'}' => {
                let (offset, closer) = (self.at as u32 - 1, kind as char);
                let Some(open) = self.open_brackets.pop().map(|open| &mut self.tokens[open as usize]) else {
                    return Err(Fault { offset, error: error!(Compile, "`{closer}` closes nothing") });
                };
                if !matches!((open.kind, kind), (b'(', b')') | (b'[', b']') | (b'{', b'}')) {
                    let error = error!(Compile, "found `{closer}` while a `{}` is still open", open.kind as char);
                    return Err(Fault { offset, error });
                }
                open.partner = index;
            }
            _ => {}
        }
        Ok(())
    }
}
