//! The facts that a TypeScript declaration states.

use crate::declaration_of;
use sluice::authoring::declare;
use sluice::error::Severity;

#[track_caller]
fn assert_has_line(declaration: &str, line: &str) {
    assert!(declaration.lines().any(|found| found.trim() == line), "no `{line}` in\n{declaration}");
}

#[test]
fn an_entry_point_lists_what_it_uses_through_its_functions() {
    let declaration = declaration_of(
        "override A: u32; override B: f32; override C = B * 2;
        @group(0) @binding(0) var<uniform> x: f32; @group(0) @binding(1) var<uniform> y: f32;
        fn helper() -> f32 { return y * C; }
        @compute @workgroup_size(A) fn first() { let x = helper(); _ = x; }
        @compute @workgroup_size(1) fn second() {}
        @fragment fn shade() { _ = x; }",
    );
    assert_has_line(&declaration, r#"first: { bindings: "y"; needs: "A" | "B" };"#);
    assert_has_line(&declaration, "second: { bindings: never; needs: never };");
    assert!(!declaration.contains("shade"));
}

#[test]
fn aliases_and_constants_are_resolved() {
    let declaration = declaration_of(
        "enable f16; const N = 2 * 3; alias Row = array<vec2h, N>; alias Same = S; struct S { a: u32, b: f32 }
        override FLAG = N > 2; override HALF = 1h;
        @group(0) @binding(0) var<storage> row: Row; @group(0) @binding(1) var<uniform> same: Same;",
    );
    let row = r#"{ each: { each: "f16"; length: 2 }; length: 6; flat: { each: "f16"; length: 12 } }"#;
    assert_has_line(
        &declaration,
        &format!(r#"row: {{ kind: "read"; dtype: "f16"; type: {row}; value: [number, number][] }};"#),
    );
    assert_has_line(&declaration, r#"same: { kind: "uniform"; type: { members: S$Facts }; value: S };"#);
    assert_has_line(&declaration, r#"FLAG: "bool";"#);
    assert_has_line(&declaration, r#"HALF: "f16";"#);
}

#[test]
fn a_mistake_matters_only_in_a_binding_that_an_entry_point_uses() {
    let text = "@group(0) @binding(0) var<storage> x: Missing; @compute @workgroup_size(1) fn main() { BODY }";
    assert_has_line(&declaration_of(&text.replace("BODY", "let still being written")), r#"x: { kind: "unknown" };"#);
    let declared = declare(&text.replace("BODY", "_ = x;"));
    assert!(declared.declaration.is_none() && declared.findings[0].message.contains("`Missing`"));
}

#[test]
fn a_binding_that_sluice_cannot_bind_takes_anything_and_gets_one_warning() {
    let declared = declare(
        "@group(0) @binding(0) var all: binding_array<texture_2d<f32>, 4>;
        @group(0) @binding(1) var<storage> raw: buffer;
        @compute @workgroup_size(1) fn a() { _ = all; } @compute @workgroup_size(1) fn b() { _ = all; }",
    );
    let [warning] = &declared.findings[..] else { panic!("{:?}", declared.findings) };
    assert!(warning.severity == Severity::Warning && warning.message.contains("binding_array"));
    let declaration = declared.declaration.unwrap();
    assert_has_line(&declaration, r#"all: { kind: "unknown" };"#);
    assert_has_line(&declaration, r#"raw: { kind: "read" };"#);
}

#[test]
fn structs_that_share_their_parts_do_not_grow_the_declaration_exponentially() {
    let levels = (1..40).map(|level| format!("struct S{level} {{ a: S{0}, b: S{0} }}", level - 1));
    let text = format!("struct S0 {{ a: f32 }} {} var<immediate> x: S39;", levels.collect::<String>());
    assert!(declaration_of(&text).len() < 10 * text.len());
}
