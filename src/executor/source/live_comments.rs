//! Turns `// @assert(...)` and `// @print(...)` into statements, so that naga checks their expressions like any others.
//!
//! ```text
//! // @assert(i < n)       becomes   live0_assert((i < n));
//! // @print("sum", sum)   becomes   { var live0_0_1 = (sum); live0_print(0u); }
//! ```
//!
//! Both functions are empty, and `lower/` knows them by name. A printed value goes through a variable, because no one
//! function could take arguments of every type.

use super::comment_finder::{LiveComment, inside_quotes, live_comments};
use super::edited::{Edit, Edited};
use crate::error;
use crate::wgsl::{Fault, position_of};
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
        // The stem is the first of `live0_`, `live1_` and so on that the text does not contain.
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
    for LiveComment { name, range: comment, is_in_braces, arguments } in live_comments(text) {
        let refuse = |why| Fault { offset: comment.start as u32, error: error!(Compile, "`// {name}(...)` {why}") };
        if !is_in_braces {
            return Err(refuse("must stand where a statement may"));
        }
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
            if let Some(quoted) = inside_quotes(&text[argument.clone()]) {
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
    if !edits.is_empty() {
        edited.apply(edits, &names.declarations());
    }
    Ok(prints)
}

fn unescaped(quoted: &str) -> String {
    let mut characters = quoted.chars();
    std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
        plain => Some(plain),
    })
    .collect()
}
