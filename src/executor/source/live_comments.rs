//! Turns `// @assert(...)` and `// @print(...)` into statements, so that naga checks their expressions like any others.
//!
//! ```text
//! // @assert(i < n)       becomes   live_assert((i < n));
//! // @print("sum", sum)   becomes   { var live_0_1 = (sum); live_print(0u); }
//! ```
//!
//! Both functions are empty, and `lower/` knows them by name. A printed value goes through a variable, because no one
//! function could take arguments of every type.

use super::edited::{Edit, Edited};
use crate::error;
use crate::wgsl::{Fault, is_line_break, position_of};
use std::ops::Range;

/// Finding the line of each takes a pass over the text.
const MAX_PRINT_COMMENTS: usize = 1024;

pub struct LivePrint {
    /// The comment's line and column.
    pub position: (u32, u32),
    pub parts: Vec<PrintedPart>,
}

pub enum PrintedPart {
    Text(String),
    /// The name of the variable that holds the value.
    Variable(String),
}

/// Names that the app's text does not have.
pub struct LiveNames {
    stem: String,
    pub assert: String,
    pub print: String,
}

impl LiveNames {
    pub fn unused_in(text: &str) -> LiveNames {
        // Every mention of a stem is a mention of "live", so the search for a free one ends within as many tries.
        let taken: rustc_hash::FxHashSet<&str> =
            text.split("live").skip(1).filter_map(|rest| rest.split('_').next()).collect();
        let number = (0u32..).map(|number| number.to_string()).find(|number| !taken.contains(number.as_str()));
        let stem = format!("live{}_", number.unwrap_or_default());
        LiveNames { assert: format!("{stem}assert"), print: format!("{stem}print"), stem }
    }

    fn declarations(&self) -> String {
        format!("\nfn {}(holds: bool) {{}}\nfn {}(number: u32) {{}}", self.assert, self.print)
    }
}

pub fn activate(edited: &mut Edited, names: &LiveNames) -> Result<Vec<LivePrint>, Fault> {
    let text = edited.text();
    let (mut edits, mut prints) = (Vec::new(), Vec::new());
    for (comment, is_in_braces) in line_comments(text) {
        let words = text[comment.start + 2..comment.end].trim_start();
        let Some((name, rest)) = ["@assert", "@print"].iter().find_map(|it| Some((*it, words.strip_prefix(it)?)))
        else {
            continue;
        };
        let Some(rest) = rest.trim_start().strip_prefix('(') else { continue };
        let refuse = |why| Fault { offset: comment.start as u32, error: error!(Compile, "`// {name}(...)` {why}") };
        if !is_in_braces {
            return Err(refuse("must stand where a statement may"));
        }
        let arguments = arguments(text, comment.end - rest.len()..comment.end);
        let arguments = arguments.ok_or_else(|| refuse("must close its parentheses and quotes on the same line"))?;

        // What is replaced is the text around the expressions, so that those keep their positions.
        let (mut replaced_from, mut pending) = (comment.start, String::new());
        let mut keep = |pending: &mut String, expression: &Range<usize>| {
            edits.push(Edit { range: replaced_from..expression.start, text: std::mem::take(pending) + "(" });
            replaced_from = expression.end;
            pending.push(')');
        };
        if name == "@assert" {
            let [condition] = &arguments[..] else { return Err(refuse("takes one condition")) };
            pending = format!("{}(", names.assert);
            keep(&mut pending, condition);
            pending += ");";
            edits.push(Edit { range: replaced_from..comment.end, text: pending });
            continue;
        }
        if prints.len() == MAX_PRINT_COMMENTS {
            let error = error!(Limit, "a module has at most {MAX_PRINT_COMMENTS} `// @print(...)` comments");
            return Err(Fault { offset: comment.start as u32, error });
        }
        let mut parts = Vec::new();
        pending.push('{');
        for argument in &arguments {
            if let Some(quoted) = text[argument.clone()].strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
                parts.push(PrintedPart::Text(unescaped(quoted)));
                continue;
            }
            let variable = format!("{}{}_{}", names.stem, prints.len(), parts.len());
            pending += &format!("var {variable} = ");
            keep(&mut pending, argument);
            pending.push(';');
            parts.push(PrintedPart::Variable(variable));
        }
        pending += &format!("{}({}u);}}", names.print, prints.len());
        edits.push(Edit { range: replaced_from..comment.end, text: pending });
        prints.push(LivePrint { position: position_of(text, comment.start), parts });
    }
    edited.apply(edits, &names.declarations());
    Ok(prints)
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

fn unescaped(quoted: &str) -> String {
    let mut characters = quoted.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
        plain => Some(plain),
    })
    .collect()
}
