//! Filling in WGSL templates.

use crate::collect::Collect;
use crate::text::{replace, rsplit_once, split_once};

/// Replaces each `{{name}}`. A value may itself hold names that come later in the list.
pub fn fill(template: &str, values: &[(&str, &dyn ToString)]) -> String {
    values
        .iter()
        .fold(template.into(), |text, (name, value)| replace(&text, &format!("{{{{{name}}}}}"), &value.to_string()))
}

/// One line, or several, for each index. WGSL compilers keep values in registers only where code is unrolled.
pub fn unroll(count: u32, line: &dyn Fn(u32) -> String) -> String {
    (0..count).map(line).collect_vec().join("\n")
}

/// `fill`, and then the blocks, which may nest. `{{if true}}…{{end}}` stays and `{{if false}}…{{end}}` goes.
/// `{{for 4}}…{{end}}` is unrolled, with `#` standing for 0 to 3.
pub fn expand(template: &str, values: &[(&str, &dyn ToString)]) -> String {
    let mut text = fill(template, values);
    while let Some((before, after)) = split_once(&text, "{{end}}")
        && let Some((outside, block)) = rsplit_once(before, "{{")
        && let Some((heading, body)) = split_once(block, "}}")
    {
        let body = match heading.strip_prefix("for ").and_then(|count| count.parse().ok()) {
            Some(count) => &unroll(count, &|index| replace(body, "#", &index.to_string())),
            None if heading == "if true" => body,
            None => "",
        };
        text = [outside, body, after].concat();
    }
    text
}
