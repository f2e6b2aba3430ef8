//! The preprocessor that turns a built-in's WGSL file into the text of one kernel.
//!
//! ```text
//! #include "order.wgsl"         A file that was given under that name
//! #if is_half                   Or `#if !is_half`, with an optional `#else`, up to `#endif`
//! #for item in items            Repeats the lines up to `#endfor`, for each item of a list or from 0 up to a number
//! let key{{item}} = keys[{{item}}u * 256u];
//! {{operand.binding}}           A field of a list's item
//! ```
//!
//! `#for` exists because shader compilers keep values in registers only where the code is unrolled. There is no
//! arithmetic, since WGSL's constant expressions do that. A directive or a name that is not known is an error, and
//! substituted text is never looked at again, so it may be the app's. Lines that hold only a comment are left out, so
//! that rewording one does not change the fingerprint under which a kernel was tuned.

use crate::error::{Error, Result};
use crate::{error, fail};
use std::fmt::Write;

/// What the names in a file stand for.
#[derive(Default)]
pub struct Definitions(Vec<(&'static str, Definition)>);

pub enum Definition {
    Flag(bool),
    Number(u64),
    Text(String),
    /// For `#for`. An item is substituted by its text, and has fields.
    List(Vec<(String, Definitions)>),
    /// For `#include`.
    File(&'static str),
}

impl Definitions {
    pub fn new() -> Definitions {
        Definitions::default()
    }

    pub fn with(mut self, name: &'static str, definition: impl Into<Definition>) -> Definitions {
        self.0.push((name, definition.into()));
        self
    }

    pub fn with_file(self, name: &'static str, source: &'static str) -> Definitions {
        self.with(name, Definition::File(source))
    }

    pub fn expand(&self, source: &str) -> Result<String> {
        let mut text = String::new();
        Scope::File(self).write(&parse(source)?, &mut text)?;
        Ok(text)
    }

    fn get(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, definition)| definition)
    }
}

impl From<bool> for Definition {
    fn from(flag: bool) -> Definition {
        Definition::Flag(flag)
    }
}

impl From<u32> for Definition {
    fn from(number: u32) -> Definition {
        Definition::Number(number.into())
    }
}

impl From<u64> for Definition {
    fn from(number: u64) -> Definition {
        Definition::Number(number)
    }
}

impl From<&str> for Definition {
    fn from(text: &str) -> Definition {
        Definition::Text(text.into())
    }
}

impl From<Vec<(String, Definitions)>> for Definition {
    fn from(items: Vec<(String, Definitions)>) -> Definition {
        Definition::List(items)
    }
}

enum Block<'a> {
    Line(&'a str),
    Include(&'a str),
    If { flag: &'a str, if_true: Vec<Block<'a>>, if_false: Vec<Block<'a>> },
    For { variable: &'a str, over: &'a str, body: Vec<Block<'a>> },
}

fn parse(source: &str) -> Result<Vec<Block<'_>>> {
    let mut lines = source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    parse_until(&mut lines, &[]).map(|(blocks, _)| blocks)
}

/// Reads up to one of the directives in `ends`, and says which it was. With none, it reads to the end of the file.
fn parse_until<'a>(lines: &mut dyn Iterator<Item = &'a str>, ends: &[&str]) -> Result<(Vec<Block<'a>>, &'a str)> {
    let mut blocks = Vec::new();
    while let Some(line) = lines.next() {
        if ends.contains(&line) {
            return Ok((blocks, line));
        }
        blocks.push(match line.split_whitespace().collect::<Vec<_>>()[..] {
            _ if !line.starts_with('#') => Block::Line(line),
            ["#include", name] => Block::Include(name.trim_matches('"')),
            ["#if", condition] => {
                let (first, end) = parse_until(lines, &["#else", "#endif"])?;
                let second = if end == "#else" { parse_until(lines, &["#endif"])?.0 } else { Vec::new() };
                match condition.strip_prefix('!') {
                    Some(flag) => Block::If { flag, if_true: second, if_false: first },
                    None => Block::If { flag: condition, if_true: first, if_false: second },
                }
            }
            ["#for", variable, "in", over] => Block::For { variable, over, body: parse_until(lines, &["#endfor"])?.0 },
            _ => fail!(Internal, "a built-in's WGSL has the unexpected directive `{line}`"),
        });
    }
    match ends.last() {
        Some(end) => fail!(Internal, "a built-in's WGSL lacks an `{end}`"),
        None => Ok((blocks, "")),
    }
}

/// The names that are known at one place in a file.
enum Scope<'a> {
    File(&'a Definitions),
    Loop { variable: &'a str, item: Definition, fields: &'a Definitions, outer: &'a Scope<'a> },
}

impl Scope<'_> {
    fn get(&self, name: &str) -> Option<&Definition> {
        match (self, name.split_once('.')) {
            (Scope::File(definitions), _) => definitions.get(name),
            (Scope::Loop { variable, item, .. }, None) if name == *variable => Some(item),
            (Scope::Loop { variable, fields, outer, .. }, Some((owner, field))) if owner == *variable => {
                fields.get(field).or_else(|| outer.get(name))
            }
            (Scope::Loop { outer, .. }, _) => outer.get(name),
        }
    }

    fn write(&self, blocks: &[Block], text: &mut String) -> Result<()> {
        blocks.iter().try_for_each(|block| match block {
            Block::Line(line) => self.write_line(line, text),
            Block::Include(name) => match self.get(name) {
                Some(Definition::File(source)) => self.write(&parse(source)?, text),
                _ => Err(undefined(name, "a file")),
            },
            Block::If { flag, if_true, if_false } => match self.get(flag) {
                Some(Definition::Flag(is_true)) => self.write(if *is_true { if_true } else { if_false }, text),
                _ => Err(undefined(flag, "a flag")),
            },
            Block::For { variable, over, body } => self.write_loop(variable, over, body, text),
        })
    }

    fn write_loop(&self, variable: &str, over: &str, body: &[Block], text: &mut String) -> Result<()> {
        let mut write_body =
            |item, fields: &Definitions| Scope::Loop { variable, item, fields, outer: self }.write(body, text);
        match over.parse().ok().map(Definition::Number).as_ref().or(self.get(over)) {
            Some(Definition::Number(count)) => {
                (0..*count).try_for_each(|index| write_body(index.into(), &Definitions::new()))
            }
            Some(Definition::List(items)) => {
                items.iter().try_for_each(|(item, fields)| write_body(item.as_str().into(), fields))
            }
            _ => Err(undefined(over, "a number or a list")),
        }
    }

    fn write_line(&self, line: &str, text: &mut String) -> Result<()> {
        let mut rest = line;
        while let Some((before, opened)) = rest.split_once("{{") {
            let Some((name, after)) = opened.split_once("}}") else {
                fail!(Internal, "a built-in's WGSL lacks a `}}}}` in `{line}`");
            };
            let written = match self.get(name) {
                Some(Definition::Flag(flag)) => write!(text, "{before}{flag}"),
                Some(Definition::Number(number)) => write!(text, "{before}{number}"),
                Some(Definition::Text(value)) => write!(text, "{before}{value}"),
                _ => return Err(undefined(name, "a flag, a number or a text")),
            };
            written.expect("writing to a String cannot fail");
            rest = after;
        }
        text.extend([rest, "\n"]);
        Ok(())
    }
}

fn undefined(name: &str, kind: &str) -> Error {
    error!(Internal, "a built-in's WGSL uses `{name}`, which is not defined as {kind}")
}

#[cfg(test)]
mod tests {
    use super::Definitions;

    fn definitions() -> Definitions {
        let operand = |name: &str, loads: u32| (name.into(), Definitions::new().with("loads", loads));
        Definitions::new()
            .with("yes", true)
            .with("text", "{{yes}}\n#if")
            .with("operands", vec![operand("a", 2), operand("b", 1)])
            .with_file("load.wgsl", "// Why.\n{{x}}{{load}};")
    }

    #[test]
    fn directives_nest_and_an_included_file_sees_the_loops_around_it() {
        let source = "#for x in operands\n  #for load in x.loads\n#include \"load.wgsl\"\n#endfor\n#endfor
            #if !yes\nno\n#else\n#for n in 2\n{{n}} {{yes}}\n#endfor\n#endif";
        assert_eq!(definitions().expand(source).unwrap(), "a0;\na1;\nb0;\n0 true\n1 true\n");
    }

    #[test]
    fn substituted_text_is_not_expanded_again() {
        assert_eq!(definitions().expand("<{{text}}>").unwrap(), "<{{yes}}\n#if>\n");
    }

    #[test]
    fn what_is_not_known_is_refused_by_name() {
        for (source, named) in [
            ("{{nope}}", "`nope`"),
            ("{{operands}}", "`operands`"),
            ("{{yes", "`}}`"),
            ("#if nope\n#endif", "`nope`"),
            ("#if text\n#endif", "`text`"),
            ("#if !yes\n#ifdef yes\n#endif", "`#ifdef yes`"),
            ("#if yes", "`#endif`"),
            ("#if yes\n#endfor", "`#endfor`"),
            ("#else", "`#else`"),
            ("#for x in yes\n#endfor", "`yes`"),
            ("#for x in operands\n{{x.nope}}\n#endfor", "`x.nope`"),
            ("#for x in 1\n#endfor\n{{x}}", "`x`"),
            ("#include \"nope.wgsl\"", "`nope.wgsl`"),
        ] {
            let error = definitions().expand(source).unwrap_err();
            assert!(error.message().contains(named), "{source}: {error}");
        }
    }
}
