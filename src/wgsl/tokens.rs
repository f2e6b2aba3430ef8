//! A run of tokens, and the ways to step through it. An index past the end reads as the end of the text.

use super::fault::Fault;
use crate::error;
use crate::error::Error;
use std::ops::Range;

/// A one-character symbol is its own ASCII code. These are the other kinds.
pub mod kind {
    pub const END: u8 = 0;
    pub const WORD: u8 = 1;
    pub const NUMBER: u8 = 2;
    pub const TEMPLATE_START: u8 = 3;
    pub const TEMPLATE_END: u8 = 4;
    pub const COMPOUND_ASSIGNMENT: u8 = 5;
    pub const SHIFT_LEFT: u8 = 6;
    pub const SHIFT_RIGHT: u8 = 7;
    pub const AT_MOST: u8 = 8;
    pub const AT_LEAST: u8 = 9;
    pub const EQUAL: u8 = 10;
    pub const NOT_EQUAL: u8 = 11;
    pub const AND: u8 = 12;
    pub const OR: u8 = 13;
    pub const ARROW: u8 = 14;
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: u8,
    pub start: u32,
    pub end: u32,
    /// For an opening bracket, the index of its closer. Otherwise the token's own.
    pub partner: u32,
}

/// A range of token indices.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

pub struct Tokens<'a> {
    text: &'a str,
    list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, list: Vec<Token>) -> Self {
        Tokens { text, list }
    }

    pub fn all(&self) -> Span {
        Span { start: 0, end: self.list.len() }
    }

    pub fn kind(&self, index: usize) -> u8 {
        self.list.get(index).map_or(kind::END, |token| token.kind)
    }

    pub fn kind_before(&self, index: usize) -> u8 {
        self.kind(index.wrapping_sub(1))
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.list.get(index).and_then(|token| self.text.get(token.start as usize..token.end as usize)).unwrap_or("")
    }

    pub fn offset(&self, index: usize) -> u32 {
        self.list.get(index).map_or(self.list.last().map_or(0, |last| last.end), |token| token.start)
    }

    pub fn byte_range(&self, span: Span) -> Range<usize> {
        let start = self.offset(span.start);
        let last = self.list.get(span.start..span.end).and_then(<[Token]>::last);
        start as usize..last.map_or(start, |last| last.end) as usize
    }

    /// The bytes of one token.
    pub fn bytes_of(&self, index: usize) -> Range<usize> {
        self.byte_range(Span { start: index, end: index + 1 })
    }

    /// The index after this token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.list.get(index).map_or(index, |token| token.partner as usize) + 1
    }

    /// The index after this token, and after its template list if it has one.
    pub fn after_template(&self, index: usize) -> usize {
        if self.kind(index + 1) == kind::TEMPLATE_START { self.after(index + 1) } else { index + 1 }
    }

    /// What lies between the bracket at `open` and its closer.
    pub fn inside(&self, open: usize) -> Span {
        Span { start: open + 1, end: self.after(open) - 1 }
    }

    /// The tokens of a span that lie outside all brackets. Each pair of brackets counts as its opening one.
    pub fn outermost(&self, span: Span) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(span.start), |&at| Some(self.after(at))).take_while(move |&at| at < span.end)
    }

    /// The parts between commas. A trailing comma adds none.
    pub fn split(&self, span: Span) -> Vec<Span> {
        let (mut parts, mut start) = (Vec::new(), span.start);
        while start < span.end {
            let mut end = start;
            while end < span.end && self.kind(end) != b',' {
                end = self.after(end);
            }
            parts.push(Span { start, end });
            start = end + 1;
        }
        parts
    }

    /// The whole attribute whose `@` is at `index`.
    pub fn attribute_at(&self, index: usize) -> Span {
        Span { start: index, end: if self.kind(index + 2) == b'(' { self.after(index + 2) } else { index + 2 } }
    }

    /// The index of the name of an attribute among `attributes`.
    pub fn find_attribute(&self, attributes: Span, name: &str) -> Option<usize> {
        (attributes.start..attributes.end).find(|&index| self.kind_before(index) == b'@' && self.text(index) == name)
    }

    pub fn fault(&self, index: usize, error: Error) -> Fault {
        Fault { offset: self.offset(index), error }
    }

    #[cold]
    pub fn expected(&self, index: usize, what: &str) -> Fault {
        let error = match self.text(index) {
            "" => error!(Compile, "expected {what}, found the end of the text"),
            found => error!(Compile, "expected {what}, found `{found:.40}`"),
        };
        self.fault(index, error)
    }
}
