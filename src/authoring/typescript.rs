//! Puts names and comments from WGSL into TypeScript, so that none of them can be read as code.

use unicode_ident::{is_xid_continue, is_xid_start};

/// TypeScript text, indented by its braces.
#[derive(Default)]
pub struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    pub fn line(&mut self, line: &str) {
        self.text += &"  ".repeat(self.depth);
        self.text += line;
        self.text += "\n";
    }

    pub fn block(&mut self, opening: &str, closing: &str, contents: impl FnOnce(&mut Writer)) {
        self.line(opening);
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.line(closing);
    }

    /// A property whose type is an object, with a property for each item.
    pub fn record<'a, T>(&mut self, name: &str, items: &'a [T], property: impl Fn(&mut Writer, &'a T)) {
        // The usual lints of an app refuse the type `{}`.
        if items.is_empty() {
            return self.line(&format!("{name}: object;"));
        }
        self.block(&format!("{name}: {{"), "};", |out| items.iter().for_each(|item| property(out, item)));
    }

    /// Editors show it for whatever is written next.
    pub fn comment(&mut self, lines: &[impl AsRef<str>]) {
        match lines {
            [] => {}
            [only] => self.line(&format!("/** {} */", inert(only.as_ref()))),
            _ => {
                self.line("/**");
                lines.iter().for_each(|line| self.line(format!(" * {}", inert(line.as_ref())).trim_end()));
                self.line(" */");
            }
        }
    }

    pub fn property(&mut self, comment: &[&str], name: &str, ty: &str) {
        self.comment(comment);
        // A WGSL name has no quote, backslash or line break.
        let quote = if name.is_ascii() { "" } else { "\"" };
        self.line(&format!("{quote}{name}{quote}: {ty};"));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// `*/` would end the comment, and `@` outside backticks would begin a tag or a directive. Editors read comments as
/// Markdown, which hides the backslashes.
fn inert(line: &str) -> String {
    let parts = line.split('`').enumerate();
    let parts = parts.map(|(place, part)| if place % 2 == 0 { part.replace('@', "\\@") } else { part.into() });
    parts.collect::<Vec<_>>().join("`").replace("*/", "*\\/")
}

/// The union of the names as string literals.
pub fn union_of(names: &[&str]) -> String {
    let literals: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    if names.is_empty() { "never".into() } else { literals.join(" | ") }
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c| c == '_' || is_xid_start(c)) && name.chars().all(is_xid_continue)
}

/// Each of TypeScript's keywords is in small letters, also any that it may add.
pub fn may_be_keyword(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_lowercase())
}
