//! Which WGSL comments a TypeScript declaration takes over.

use crate::declaration_of;

/// The lines of the comment above the first line of the declaration that begins with `start`.
fn comment_above(text: &str, start: &str) -> Vec<String> {
    let declaration = declaration_of(text);
    let lines: Vec<&str> = declaration.lines().map(str::trim_start).collect();
    let above = &lines[..lines.iter().position(|line| line.starts_with(start)).unwrap()];
    let count = above.iter().rev().take_while(|line| line.starts_with('*') || line.starts_with("/**")).count();
    let bare = above[above.len() - count..].iter().filter(|line| !["/**", "*/"].contains(line));
    bare.map(|line| line.trim_start_matches(['/', '*']).trim_end_matches(" */").replacen(' ', "", 1)).collect()
}

#[test]
fn a_declaration_has_the_comments_just_above_it_and_after_it_on_its_line() {
    let text = "// A heading.\n\n// One.\n/// Two:\n//   - indented\n@id(1)\noverride a = 1; // Three.\n\
        override b = 1;\n// Far away.\n\noverride c = 1; /* Of d. */ override d = 1; // The end.";
    for line_end in ["\n", "\r\n", "\r", "\u{2028}"] {
        let of = |name| comment_above(&text.replace('\n', line_end), name);
        assert_eq!(of("a:"), ["One.", "Two:", "  - indented", "Three."]);
        assert!(of("b:").is_empty() && of("c:").is_empty());
        assert_eq!(of("d:"), ["Of d.", "The end."]);
        assert_eq!(of("declare const"), ["A heading."]);
    }
}

#[test]
fn a_member_has_those_on_either_side_of_its_comma() {
    let text = "struct S { // Of none.\n  // Of a.\n  @size(8) a: f32 /* Also. */, b: f32, // Of b.\n\
        /* Of c. */ c: f32, d: f32 // Of d.\n}";
    let comments = ["a:", "b:", "c:", "d:"].map(|name| comment_above(text, name).join(" "));
    assert_eq!(comments, ["Of a. Also.", "Of b.", "Of c.", "Of d."]);
}

#[test]
fn a_block_comment_loses_its_marks() {
    let of = |comment: &str| comment_above(&format!("{comment}\nvar<immediate> a: f32;"), "a:");
    assert_eq!(of("/**\n * One.\n *\n * Two.\n */"), ["One.", "", "Two."]);
    assert_eq!(of("/* One /* inner */\n   two **/"), ["One /* inner *\\/", "two"]);
}

#[test]
fn the_first_comment_describes_the_file_only_if_it_stands_apart() {
    assert_eq!(comment_above("// Of a.\noverride a = 1;", "declare const"), [""; 0]);
    let text = "\n// Of the file.\n\n// A section.\n\n// Runs.\n@compute @workgroup_size(1) fn main() {}";
    assert_eq!(comment_above(text, "declare const"), ["Of the file.", "", "Entry point `main`.", "Runs."]);
}
