//! Declarations, names, syntax errors and their positions.

use crate::*;
use sluice::wgsl::is_identifier;

#[test]
fn only_compute_functions_are_entry_points_and_they_keep_source_order() {
    let text = "@workgroup_size(1) @ /**/ compute fn z() {} @fragment fn f() {} fn compute() {}
        @compute @workgroup_size(1) fn a() {}";
    assert_eq!(Module::scan(text).unwrap().entry_points(), ["z", "a"]);
    assert!(Module::scan(" // nothing").unwrap().entry_points().is_empty());
}

#[test]
fn directives_are_listed() {
    let module = Module::scan("enable f16, subgroups,; requires a; diagnostic(off, a.b); requires b, c;").unwrap();
    assert_eq!(module.enables(), ["f16", "subgroups"]);
    assert_eq!(module.requires(), ["a", "b", "c"]);
}

#[test]
fn resources_are_declared_whether_used_or_not() {
    let module = Module::scan(SAMPLE).unwrap();
    assert!(["settings", "unused", "linear"].iter().all(|name| module.declares_binding(name)));
    assert!(!["tile", "WIDTH", "advance", "nothing"].iter().any(|name| module.declares_binding(name)));
}

#[test]
fn awkward_but_valid_declarations_are_accepted() {
    for text in [
        "const a: array<vec2<f32>,2>= array<vec2<f32>,2>();",
        "const a: array<array<vec2<f32>,1>,1,>=array(array(vec2<f32,>(1.,.2,),),);",
        "alias A = array<u32, (8 >> 1)>; alias B = array<u32, 1 << 2>; alias C = array<u32, select(1, 2, 3 <= 4)>;",
        "const a = 1; const b = a < 2 || a > 0; const c = (a < 2) == (a >= 1);",
        "const_assert(1 < 2); const_assert 2 > 1; ;;",
        "const a = array(0x1p-2, 0x.8p0, 0X1.8, 1e+3, 1.e1, 0x1P4f, 2f); const b = 0xe+1;",
        "/* /* */ // */ const é = 1; // /* \n const 変数 = é; const _x = 変数;",
        "@must_use fn f(p: ptr<function, array<u32, 2>>,) -> u32 { var<function> x = 1u; x >>= 1u; return x; }",
        "var<private> a = 1; var<private> b: f32 = 2; struct S { a: u32 };",
    ] {
        naga_validate(text);
        Module::scan(text).unwrap_or_else(|error| panic!("{error}: {text}"));
    }
}

#[test]
fn what_an_entry_point_does_not_need_may_be_unknown() {
    let declarations = "enable chromium_experimental_subgroup_matrix;
        alias Left = subgroup_matrix_left<f16, 16, 16>;
        const LATER = someFutureBuiltin(1) / 0;
        var<private> left: Left;
        var<immediate> fast: u32;
        var<workgroup> bytes: array<u8, 64>;
        @diagnostic(off, x) fn helper(m: Left) @diagnostic(off, y) { _ = LATER; _ = bytes[0]; }";
    assert!(reflect_body(declarations, "helper(left);").unwrap().bindings.is_empty());
}

#[test]
fn a_byte_order_mark_is_dropped_and_is_not_a_column() {
    assert_eq!(Module::scan("\u{feff}const a = 1;\r\n").unwrap().text(), "const a = 1;\r\n");
    assert_eq!(position(&Module::scan("\u{feff}oops").unwrap_err()), (1, 1));
}

#[test]
fn every_kind_of_line_break_ends_a_comment_and_counts_once() {
    for line_break in ["\n", "\r\n", "\r", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"] {
        let error = Module::scan(&format!("// a{line_break}{line_break}\u{200e}\toops;")).unwrap_err();
        assert_eq!(position(&error), (3, 3), "{line_break:?}");
    }
}

#[test]
fn columns_count_utf16_units() {
    assert_eq!(position(&Module::scan("/* é😀 */ oops").unwrap_err()), (1, 11));
}

#[test]
fn syntax_errors_point_at_their_cause() {
    for (text, words, place) in [
        ("fn f() {\n  if x {\n}", "`{` is never closed", (1, 8)),
        ("fn f() { g(1; }", "found `}` while a `(`", (1, 15)),
        ("fn f() {}\n}", "closes nothing", (2, 1)),
        ("const a = 1;\n /* /* */", "comment is never closed", (2, 2)),
        ("const a = 1\nconst b = 2;", "expected `;`, found `const`", (2, 1)),
        ("const a = 1", "found the end of the text", (1, 12)),
        ("const a;", "expected `:` or `=`", (1, 8)),
        ("const a = ;", "expected an expression", (1, 11)),
        ("let a = 1;", "expected a declaration", (1, 1)),
        ("struct S { a: u32; }", "expected `,` or `}`", (1, 18)),
        ("struct S {}", "expected a member", (1, 11)),
        ("var<storage> a: array<f32;", "ends with `>`", (1, 22)),
        ("var<function> a: f32;", "inside a function", (1, 5)),
        ("fn loop() {}", "expected a name", (1, 4)),
        ("fn\u{a0}f() {}", "U+00A0", (1, 3)),
        ("#include <x>", "unexpected character `#`", (1, 1)),
        ("const a = 1;\nfn a() {}", "`a` is declared twice", (2, 4)),
        ("const a = b;\nconst b = a;", "`b` depends on itself", (2, 7)),
        ("fn f() { f(); }", "`f` depends on itself", (1, 4)),
        ("struct S { next: array<S, 1> }", "`S` depends on itself", (1, 8)),
    ] {
        assert_eq!(position(&assert_refused(Module::scan(text), Code::Compile, words)), place, "{text}");
    }
}

#[test]
fn identifiers_exclude_keywords_reserved_words_and_symbols() {
    for name in ["x", "_x", "x_1", "größe", "粒子", "f32", "uniform", "नमस्ते"] {
        assert!(is_identifier(name), "{name}");
    }
    for name in ["", "_", "__x", "1x", "a b", "a-b", "a;", "fn", "true", "self", "filter", "€", "a\u{a0}", "😀"] {
        assert!(!is_identifier(name), "{name}");
    }
}

#[test]
fn every_word_that_naga_reserves_is_refused() {
    let accepted: Vec<_> = naga::keywords::wgsl::RESERVED.iter().filter(|word| is_identifier(word)).collect();
    assert!(accepted.is_empty(), "{accepted:?}");
}
