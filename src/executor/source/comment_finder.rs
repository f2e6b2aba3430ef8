//! Finds each `// @assert(...)` and `// @print(...)` in a text, and splits its arguments.

use crate::wgsl::is_line_break;
use std::ops::Range;

pub struct LiveComment {
    /// "@assert" or "@print".
    pub name: &'static str,
    /// From the slashes to the end of the line.
    pub range: Range<usize>,
    pub is_in_braces: bool,
    /// None if the list is not closed on the comment's line.
    pub arguments: Option<Vec<Range<usize>>>,
}

pub fn live_comments(text: &str) -> impl Iterator<Item = LiveComment> {
    line_comments(text).into_iter().filter_map(|(range, is_in_braces)| {
        let words = text[range.start + 2..range.end].trim_start();
        let (name, rest) = ["@assert", "@print"].into_iter().find_map(|it| Some((it, words.strip_prefix(it)?)))?;
        let list = rest.trim_start().strip_prefix('(')?;
        let arguments = arguments(text, range.end - list.len()..range.end);
        Some(LiveComment { name, range, is_in_braces, arguments })
    })
}

/// The arguments of all live comments, but for the strings.
pub fn live_expressions(text: &str) -> impl Iterator<Item = &str> {
    let arguments = live_comments(text).filter_map(|comment| comment.arguments).flatten();
    arguments.map(|argument| &text[argument]).filter(|argument| inside_quotes(argument).is_none())
}

/// None for an argument that is no string.
pub fn inside_quotes(argument: &str) -> Option<&str> {
    argument.strip_prefix('"')?.strip_suffix('"')
}

/// Each one outside block comments, and whether it stands within braces. WGSL has no strings that could hide one.
fn line_comments(text: &str) -> Vec<(Range<usize>, bool)> {
    let (mut comments, mut at, mut open_comments, mut open_braces) = (Vec::new(), 0, 0, 0);
    while at < text.len() {
        match (&text.as_bytes()[at..], open_comments) {
            ([b'/', b'*', ..], _) => (at, open_comments) = (at + 1, open_comments + 1),
            ([b'*', b'/', ..], 1..) => (at, open_comments) = (at + 1, open_comments - 1),
            ([b'/', b'/', ..], 0) => {
                let end = text[at..].find(is_line_break).map_or(text.len(), |length| at + length);
                comments.push((at..end, open_braces > 0));
                at = end;
            }
            ([b'{', ..], 0) => open_braces += 1,
            ([b'}', ..], 0) => open_braces -= 1,
            _ => {}
        }
        at += 1;
    }
    comments
}

/// The arguments up to the parenthesis that closes the list, without the blanks around them.
fn arguments(text: &str, list: Range<usize>) -> Option<Vec<Range<usize>>> {
    let (mut found, mut start, mut depth) = (Vec::new(), list.start, 0);
    let mut characters = text[list.clone()].char_indices().map(|(at, c)| (list.start + at, c));
    while let Some((at, c)) = characters.next() {
        match c {
            '"' => loop {
                match characters.next()?.1 {
                    '\\' => _ = characters.next(),
                    '"' => break,
                    _ => {}
                }
            },
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 && (c == ')' || !is_in_template_list(&text[start..at])) => {
                let argument = text[start..at].trim_start();
                let first = at - argument.len();
                found.extend((c == ',' || !argument.is_empty()).then(|| first..first + argument.trim_end().len()));
                if c == ')' {
                    return Some(found);
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    None
}

/// `array<T, N>` is the only type with a comma that an expression can name.
fn is_in_template_list(before: &str) -> bool {
    let Some(start) = before.find("array<").filter(|_| !before.trim_start().starts_with('"')) else { return false };
    let list = before[start..].split('(').next().unwrap_or_default();
    list.matches('<').count() > list.matches('>').count()
}
