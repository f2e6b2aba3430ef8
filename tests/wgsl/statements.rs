//! Whether a snippet's statements read or write each argument.

use crate::*;
use sluice::wgsl::{NameUse, scan_statements};

#[track_caller]
fn assert_use(expected: NameUse, cases: &[&str]) {
    for statements in cases {
        assert_eq!(scan_statements(statements, &["other", "y"]).unwrap(), [NameUse::Unused, expected], "{statements}");
    }
}

#[test]
fn assignments_and_addresses_are_writes() {
    assert_use(NameUse::Written, &["y = 1;", "y=1", "y >>= 1; x = y;", "y++;", "y--", "for (;; y--) {}"]);
    assert_use(NameUse::Written, &["y.x[i < 2] /**/ *= 2;", "if c { ((y).x) = 1; }", "{ let y = 1; } y = 2;"]);
    assert_use(NameUse::Written, &["f(&y);", "let p = &(y);", "*&y = 1;", "x = a & *&y;"]);
}

#[test]
fn comparisons_and_operands_are_reads() {
    assert_use(NameUse::Read, &["x = y;", "x = f32(y == 1 || y <= 2 || y >= 3 || y != 4);", "x[y] = 1;"]);
    assert_use(NameUse::Read, &["x = a & y;", "x = f(a) & (y);", "x = a && y;", "x = true & y;", "x = y--a;"]);
    assert_use(NameUse::Read, &["var y = y; y = 2;", "(*f(y)) = 1;"]);
}

#[test]
fn comments_members_and_locals_are_not_mentions() {
    assert_use(NameUse::Unused, &["", "// y = 1", "/* /* */ y = 1 */", "v.y = yy;", "var y: f32; y = 1;"]);
}

#[test]
fn statements_cannot_close_the_function_around_them() {
    for (statements, place) in [("y = 1; } fn f() {", (1, 8)), ("y = 1;\nif c {", (2, 6)), ("y = 1; /*", (1, 8))] {
        assert_eq!(position(&scan_statements(statements, &["y"]).unwrap_err()), place);
    }
}
