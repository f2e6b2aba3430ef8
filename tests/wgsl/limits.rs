//! Very long and very deep text is read or refused, and never overflows the stack.

use crate::*;
use sluice::wgsl::{MAX_NESTING, MAX_SOURCE_BYTES, Surroundings, check_statements, scan_statements};

const LONG: usize = 100_000;

/// Runs on a stack the size of the wasm's, though frames are much larger in a debug build.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

/// Declarations 1 to `count`, each made from the one before. The last comes first, which is the harder order.
fn chain(count: usize, first: &str, link: &str) -> String {
    let link = |index: usize| link.replace('$', &index.to_string()).replace('#', &(index - 1).to_string());
    (1..=count).rev().map(link).collect::<String>() + first
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

fn length_of(declarations: &str, count: &str) -> Result<u64> {
    try_layout(declarations, &format!("array<u32, {count}>")).map(|layout| layout.min_bytes() / 4)
}

#[test]
fn text_over_the_limit_is_refused() {
    let text = " ".repeat(MAX_SOURCE_BYTES + 1);
    assert_refused(Module::scan(&text), Code::Limit, "16777216");
    assert_refused(scan_statements(&text, &[]), Code::Limit, "16777216");
}

#[test]
fn long_chains_of_constants_and_aliases_do_not_recurse() {
    on_a_small_stack(|| {
        assert_eq!(length_of(&chain(LONG, "const c0 = 1;", "const c$ = c# + 1;"), "c100000").unwrap(), 100_001);
        assert_eq!(layout(&chain(LONG, "alias t0 = u32;", "alias t$ = t#;"), "t100000").min_bytes(), 4);
    });
}

#[test]
fn a_long_chain_of_calls_does_not_recurse() {
    on_a_small_stack(|| {
        let calls = chain(LONG, "@group(0) @binding(0) var<uniform> u: u32; fn f0() { _ = u; }", "fn f$() { f#(); }");
        assert_eq!(binding_names(&reflect_body(&calls, "f100000();").unwrap()), ["u"]);
    });
}

#[test]
fn a_long_chain_of_composites_meets_the_nesting_limit() {
    on_a_small_stack(|| {
        let structs = chain(LONG, "alias s0 = u32;", "struct s$ { x: s# }");
        assert_refused(try_layout(&structs, "s100000"), Code::Limit, "nest at most 128");
        let arrays = chain(20_000, "const a0 = 1;", "const a$ = array(a#);");
        assert_refused(length_of(&arrays, "a20000[0]"), Code::Limit, "nest at most 128");
        let ill_typed = chain(20_000, "const a0 = 1;", "const a$ = array<i32, 1>(a#);");
        assert_refused(length_of(&ill_typed, "a20000[0]"), Code::Compile, "expected type");
    });
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_beyond() {
    on_a_small_stack(|| {
        for (open, close) in [("(", ")"), ("abs(", ")"), ("array(1, 1)[", "]"), ("1 * -(-", ")")] {
            let inner = |depth| format!("const deep = {};", nested(open, "1", close, depth));
            let outer = nested(open, "deep", close, MAX_NESTING - 2);
            assert_eq!(length_of(&inner(MAX_NESTING - 2), &outer).unwrap(), 1);
            assert_refused(length_of(&inner(10_000), "deep"), Code::Limit, "nest at most");
        }
        let deepest = layout("", &nested("array<", "u32", ", 1>", MAX_NESTING));
        assert_eq!(pack(&deepest, &deepest.unpack(&[1, 2, 3, 4]).unwrap()).unwrap(), [1, 2, 3, 4]);
        assert_refused(try_layout("", &nested("array<", "u32", ", 1>", 10_000)), Code::Limit, "nest at most");
    });
}

#[test]
fn bodies_comments_and_runs_of_operators_have_no_depth_limit() {
    on_a_small_stack(|| {
        reflect_body(&nested("/*", "", "*/", LONG), &nested("{", &nested("(", "1", ")", LONG), "}", LONG)).unwrap();
        assert_eq!(length_of("", &("1+".repeat(LONG) + "1")).unwrap(), 100_001);
        assert_eq!(length_of("", &("-".repeat(LONG) + "1")).unwrap(), 1);
        scan_statements(&nested("(", "y", ").x", LONG), &["y"]).unwrap();
        let (arguments, declared) = (&["y"].into_iter().collect(), &Default::default());
        let surroundings = Surroundings { arguments, declared, reserved_prefix: "own_" };
        check_statements(&nested("if y > 0 {", "y = 1;", "}", LONG), &["y"], &surroundings).unwrap();
    });
}

#[test]
fn doubling_composites_cost_no_more_than_their_text() {
    let arrays = chain(40, "const a0 = 3;", "const a$ = array(a#, a#);");
    assert_eq!(length_of(&arrays, &format!("a40{}", "[1]".repeat(40))).unwrap(), 3);
    assert_eq!(length_of("", "array<array<i32, 1 << 30>, 1 << 20>()[5][7] + 2").unwrap(), 2);
    let structs = chain(100, "alias s0 = u32;", "struct s$ { a: s#, b: s# }");
    let large = layout(&structs, "s40");
    assert!(large.is_dense() && large.min_bytes() == 4 << 40);
    assert_refused(pack(&large, &Value::record([])), Code::InvalidArgument, "missing");
    assert_refused(try_layout(&structs, "s100"), Code::Limit, "size in bytes");
}
