//! Filling in WGSL templates.

/// Replaces each `{{name}}`. A value may itself hold names that come later in the list.
pub fn fill(template: &str, values: &[(&str, &dyn ToString)]) -> String {
    values
        .iter()
        .fold(template.into(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), &value.to_string()))
}

/// One line, or several, for each index. WGSL compilers keep values in registers only where code is unrolled.
pub fn unroll(count: u32, line: &dyn Fn(u32) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}
