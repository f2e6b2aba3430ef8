//! The rewriting of `var<immediate>` into a binding.

use crate::*;
use sluice::wgsl::Access;

/// The binding that `x` becomes. naga must accept the rewritten text with no optional capability.
fn rewritten(declarations: &str) -> (u32, Access, u64) {
    let module = Module::scan(&format!("{declarations}\n@compute @workgroup_size(1) fn main() {{ _ = x; }}")).unwrap();
    let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&naga_parse(module.text()));
    outcome.unwrap_or_else(|error| panic!("{error:?}\n{}", module.text()));
    let binding = module.reflect("main", &Overrides::new()).unwrap().bindings.remove(0);
    let Resource::Buffer { access, layout } = binding.resource else { panic!("not a buffer") };
    assert_eq!((&*binding.name, binding.group), ("x", 0));
    (binding.binding, access, layout.min_bytes())
}

#[test]
fn an_immediate_becomes_a_uniform_at_a_free_binding() {
    assert_eq!(rewritten("var<immediate> x: f32;"), (0, Access::Uniform, 4));
    let taken = "@group(0) @binding(0) var a: sampler; @group(0) @binding(1 + 1) var b: sampler;
        @group(1) @binding(3) var c: sampler; var<immediate> other: u32; const Aaa = 1;";
    assert_eq!(rewritten(&format!("{taken} var<immediate,> x: mat2x2f;")), (3, Access::Uniform, 16));
}

#[test]
fn a_type_that_no_uniform_can_have_becomes_storage_with_its_layout() {
    for (members, access, size) in [
        ("inner: Inner, after: f32", Access::Read, 8),
        ("before: f32, inner: Inner", Access::Read, 8),
        ("inner: Inner, after: vec4f", Access::Uniform, 32),
        ("list: array<f32, 3>", Access::Read, 12),
        ("list: array<vec4f, 2>", Access::Uniform, 32),
    ] {
        let declarations = format!("struct Inner {{ a: f32 }} struct S {{ {members} }} var<immediate> x: S;");
        assert_eq!(rewritten(&declarations), (0, access, size), "{members}");
    }
}

#[test]
fn the_requirement_is_dropped_wherever_it_stands() {
    let (own, other) = ("immediate_address_space", "pointer_composite_access");
    for list in [own.into(), format!("{own},"), format!("{own}, {other}"), format!("{other}, {own}, {own}")] {
        let text = format!("requires {list}; var<immediate> x: u32;");
        rewritten(&text);
        assert_eq!(Module::scan(&text).unwrap().requires().len(), usize::from(list.contains(other)));
    }
}

#[test]
fn all_other_text_keeps_its_line_and_column() {
    let text = "var /* 😀 */ <\r\nimmediate> größe: f32; fn f(p: ptr<immediate, f32>) { let immediate = 1; }";
    let expected = "              \r\nalias Aaa       = f32; fn f(p: ptr<uniform  , f32>) { let immediate = 1; }
@group(0) @binding(0) var<uniform> größe: Aaa;";
    assert_eq!(Module::scan(text).unwrap().text(), expected);
}

#[test]
fn a_bad_immediate_is_refused_where_it_stands() {
    for (declaration, words, column) in [
        ("@group(0) @binding(0) var<immediate> x: f32;", "takes no @group", 1),
        ("var<immediate, read> x: f32;", "no access mode", 16),
        ("var<immediate> x = 1;", "initializer", 20),
        ("var<immediate> x: bool;", "bool", 19),
        ("var<immediate> x: array<f32>;", "runtime-sized", 19),
        ("var<immediate> x: sampler;", "a data type", 19),
    ] {
        let error = assert_refused(Module::scan(&format!("\n{declaration}")), Code::Compile, words);
        assert_eq!(position(&error), (2, column), "{declaration}");
    }
}
