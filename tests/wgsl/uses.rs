//! Which bindings an entry point uses, where locals may hide their names.

use crate::*;

const DECLARATIONS: &str = "
    struct Pair { a: u32, b: u32 }
    @group(0) @binding(0) var<storage, read_write> a: u32;
    @group(0) @binding(1) var<storage, read_write> b: u32;
    @group(0) @binding(2) var<storage, read_write> global_invocation_id: u32;
    @group(0) @binding(3) var<storage, read_write> compute: u32;
    fn shadows(a: u32) -> u32 { return a; }
    fn reads_b() -> u32 { return b; }
    fn calls() -> u32 { return reads_b(); }";

/// The bindings that `body` uses, once naga has agreed.
fn used(body: &str) -> String {
    let text = format!(
        "{DECLARATIONS} @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{ {body} }}"
    );
    let (module, info) = naga_validate(&text);
    let is_used = |handle: naga::Handle<naga::GlobalVariable>| !info.get_entry_point(0)[handle].is_empty();
    let globals = module.global_variables.iter().filter(|(handle, _)| is_used(*handle));
    let expected: Vec<_> = globals.map(|(_, global)| global.name.as_deref().unwrap()).collect();
    assert_eq!(binding_names(&reflect(&text).unwrap()), expected, "{body}");
    expected.join(" ")
}

#[test]
fn members_attributes_and_comments_are_not_uses() {
    assert_eq!(used("var p = Pair(); p.a = p . /* a */ b; // b\n"), "");
}

#[test]
fn uses_pass_through_calls_but_not_through_parameters() {
    assert_eq!(used("let x = shadows(1u);"), "");
    assert_eq!(used("let x = calls();"), "b");
    assert_eq!(used("let calls = 1u; a = calls;"), "a");
}

#[test]
fn a_local_comes_into_scope_after_its_initializer() {
    assert_eq!(used("let a = a + 1u;"), "a");
    assert_eq!(used("var<function> a: u32; a = 1u; const b = 2u; a = b;"), "");
    assert_eq!(used("a = 1u; let a = 2u;"), "a");
}

#[test]
fn a_local_ends_with_its_block() {
    assert_eq!(used("{ var a = 1u; { var a = 2u; } a = 3u; }"), "");
    assert_eq!(used("if true { var a = 1u; } else { a = 2u; }"), "a");
    assert_eq!(used("switch 1 { case 1: { var b = 1u; } default { b = 2u; } }"), "b");
    assert_eq!(used("loop { var a = 1u; continuing { a++; break if a > 0u; } }"), "");
}

#[test]
fn a_for_header_declares_for_the_loop_alone() {
    assert_eq!(used("for (var a = 0u; a < 2u; a++) { { } a += 1u; }"), "");
    assert_eq!(used("for (var a = 0u; a < 2u; a++) { } a = 1u;"), "a");
    assert_eq!(used("for (var i = 0u; i < 2u; b++) { var b = 1u; break; }"), "b");
}

#[test]
fn a_parameter_does_not_hide_a_name_from_the_signature() {
    let text = "override n: u32; @compute @workgroup_size(n) fn main(@builtin(local_invocation_index) n: u32) {}";
    assert!(Module::scan(text).unwrap().needs_constants("main"));
}

#[test]
fn a_phony_assignment_is_a_use() {
    assert_eq!(binding_names(&reflect_body(DECLARATIONS, "_ = &b; if false { _ = a; }").unwrap()), ["a", "b"]);
}

fn random_block(rng: &mut fastrand::Rng, depth: u32) -> String {
    let (mut text, mut undeclared) = (String::new(), vec!["a", "b"]);
    for _ in 0..rng.u32(0..4) {
        let name = rng.choice(["a", "b"]).unwrap();
        text += &match rng.u32(0..if depth == 0 { 3 } else { 6 }) {
            0 => format!("{name} = 1u;"),
            1 | 2 if !undeclared.is_empty() => {
                let declared = undeclared.swap_remove(rng.usize(..undeclared.len()));
                format!("var {declared} = {};", if rng.u32(..4) == 0 { name } else { "1u" })
            }
            3 => format!("{{ {} }}", random_block(rng, depth - 1)),
            4 => format!("for (var {name} = 0u; {name} < 1u; {name}++) {{ {} }}", random_block(rng, depth - 1)),
            5 => format!("if id.x > 1u {{ {} }} else {{ {} }}", random_block(rng, depth - 1), random_block(rng, 0)),
            _ => String::new(),
        };
    }
    text
}

#[test]
fn generated_scopes_agree_with_naga() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        used(&random_block(&mut rng, 3));
    }
}
