//! Finds the comments that describe a module's declarations and its structs' members.
//!
//! ```text
//! // This describes the file, because an empty line follows it.
//!
//! // This describes `Light`.
//! struct Light {
//!   power: f32, // This describes `power`.
//! }
//! ```

use super::fault::Outcome;
use super::lexer::{Lexer, each_declaration};
use super::lines::is_line_break;
use super::syntax::{Form, parse};
use super::tokens::{Span, Tokens};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Lines, without the marks that made them a comment.
pub type Comment<'a> = Vec<&'a str>;

#[derive(Default)]
pub struct Comments<'a> {
    pub of_file: Comment<'a>,
    /// By the declaration's name, and the member's or else "".
    by_name: FxHashMap<(&'a str, &'a str), Comment<'a>>,
}

impl<'a> Comments<'a> {
    pub fn of(text: &'a str) -> Outcome<Comments<'a>> {
        let (mut comments, mut previous_end) = (Comments::default(), 0);
        each_declaration(text, &mut |tokens| {
            let (syntax, whole) = (parse(tokens)?, tokens.byte_range(tokens.all()));
            let before = Gap::after(text, previous_end)?;
            if previous_end == 0 {
                comments.of_file = before.lines(before.heading());
            }
            previous_end = whole.end;
            if matches!(syntax.form, Form::Ignored | Form::Enable | Form::Requires) {
                return Ok(());
            }
            let (name, after) = (tokens.text(syntax.name), Gap::after(text, whole.end)?);
            comments
                .by_name
                .insert((name, ""), [before.lines(before.leading()), after.lines(after.trailing())].concat());
            for member in syntax.fields.iter().filter(|_| syntax.form == Form::Struct) {
                let span = Span { start: member.attributes.start, end: member.ty.end };
                comments.by_name.insert((name, tokens.text(member.name)), of_member(text, tokens, span)?);
            }
            Ok(())
        })?;
        Ok(comments)
    }

    pub fn of_declaration(&self, name: &'a str) -> &[&'a str] {
        self.of_member(name, "")
    }

    pub fn of_member(&self, structure: &'a str, member: &'a str) -> &[&'a str] {
        self.by_name.get(&(structure, member)).map_or(&[], Vec::as_slice)
    }
}

fn of_member<'a>(text: &'a str, tokens: &Tokens, member: Span) -> Outcome<Comment<'a>> {
    let gap_after = |at: usize| Gap::after(text, tokens.bytes_of(at).end);
    let (before, after_type) = (gap_after(member.start - 1)?, gap_after(member.end - 1)?);
    let mut comment = [before.lines(before.leading()), after_type.lines(after_type.on_first_line())].concat();
    if tokens.kind(member.end) == b',' {
        let after_comma = gap_after(member.end)?;
        comment.extend(after_comma.lines(after_comma.trailing()));
    }
    Ok(comment)
}

/// What lies between two tokens.
struct Gap<'a> {
    text: &'a str,
    range: Range<usize>,
    comments: Vec<Range<usize>>,
}

impl<'a> Gap<'a> {
    fn after(text: &'a str, start: usize) -> Outcome<Gap<'a>> {
        let mut comments = Vec::new();
        let end = Lexer::new(text, start as u32).skip_gap(|comment| comments.push(comment))?;
        Ok(Gap { text, range: start..end, comments })
    }

    /// Counts the line breaks just before the comment at `place`. The place after the last comment is the next token.
    fn breaks_before(&self, place: usize) -> usize {
        let start = place.checked_sub(1).map_or(self.range.start, |previous| self.comments[previous].end);
        let end = self.comments.get(place).map_or(self.range.end, |comment| comment.start);
        lines_in(&self.text[start..end]).count() - 1
    }

    /// The comments that share a line with the token before the gap.
    fn on_first_line(&self) -> Range<usize> {
        0..(0..self.comments.len()).take_while(|&place| self.range.start > 0 && self.breaks_before(place) == 0).count()
    }

    /// The same, unless the next token is on that line too. They then describe what follows.
    fn trailing(&self) -> Range<usize> {
        let comments = self.on_first_line();
        if self.breaks_before(comments.end) > 0 || self.range.end == self.text.len() { comments } else { 0..0 }
    }

    /// The comments that lead up to the next token with no empty line between.
    fn leading(&self) -> Range<usize> {
        let others = self.trailing().end..self.comments.len();
        let count = others.clone().rev().take_while(|&place| self.breaks_before(place + 1) < 2).count();
        others.end - count..others.end
    }

    /// The comments before those, up to the first empty line.
    fn heading(&self) -> Range<usize> {
        0..(0..self.leading().start).take_while(|&place| place == 0 || self.breaks_before(place) < 2).count()
    }

    fn lines(&self, places: Range<usize>) -> Comment<'a> {
        self.comments[places].iter().flat_map(|comment| without_marks(&self.text[comment.clone()])).collect()
    }
}

fn lines_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(is_line_break))
}

fn without_marks(comment: &str) -> Comment<'_> {
    // Spaces after the first may be an indent that means something, as in a list.
    fn after_mark(line: &str) -> &str {
        line.strip_prefix(' ').unwrap_or(line).trim_end()
    }
    let Some(block) = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) else {
        return vec![after_mark(comment.trim_start_matches(['/', '!']))];
    };
    let lines = lines_in(block.trim_matches('*').trim()).map(str::trim_start);
    lines.map(|line| after_mark(line.strip_prefix('*').unwrap_or(line))).collect()
}
