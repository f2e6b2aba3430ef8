//! The errors and warnings for a `.wgsl` file, and where they point.

use sluice::authoring::{Finding, check};
use sluice::error::Severity;

const ENTRY: &str = "@compute @workgroup_size(1) fn main()";

/// `§` in the text marks where the one finding must be.
#[track_caller]
fn assert_finds(marked: &str, severity: Severity, words: &str) {
    let before = marked.split('§').next().unwrap();
    let expected = (before.split('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count() + 1);
    let findings = check(&marked.replace('§', ""));
    let [Finding { severity: found, message, place: Some(place) }] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((*found, (place.line as usize, place.column as usize)), (severity, expected), "{message}");
    assert!(message.contains(words), "{message}");
}

fn excerpt_of(text: &str) -> String {
    check(text).remove(0).place.unwrap().excerpt
}

#[test]
fn valid_wgsl_has_no_findings_whatever_device_or_constants_it_needs() {
    for text in [
        "",
        "fn helper() -> f32 { return 1; }",
        "enable f16, subgroups; @compute @workgroup_size(1024) fn main() { _ = subgroupAdd(1h); }",
        "override N: u32; var<workgroup> a: array<f32, N / 4>; @compute @workgroup_size(N / 4) fn main() { a[0] = 1; }",
        "override N = 0u; @compute @workgroup_size(N) fn main() {}",
        "var<immediate> gain: f32; @compute @workgroup_size(1) fn main() { _ = gain; }",
        "@fragment fn shade(@location(0) @interpolate(linear) c: vec4f) -> @location(0) vec4f { return dpdx(c); }",
        "fn put(t: texture_storage_2d<rgba8unorm, write>) { textureStore(t, vec2(0), vec4(0)); }",
        "fn f() -> i32 { loop { return 1; break; } }",
        "enable f16; const a = 0x1.8p1h; const b = 0X1.8P1h;",
        include_str!("../wgsl/samples/everything.wgsl"),
    ] {
        assert!(check(text).is_empty(), "{text}: {:?}", check(text));
    }
}

#[test]
fn an_error_is_found_in_declarations_and_in_bodies_that_no_entry_point_calls() {
    let error = |marked: &str, words| assert_finds(marked, Severity::Error, words);
    error("struct A { a: f32 §b: f32 }", "expected `,` or `}`");
    error("fn unused() {\n  let 幅 = 1; let 𝑥 = §missing;\n}", "`missing`");
    error("fn f(x: u32) -> f32 {\n  return §x;\n}", "`f32`");
    error("var<workgroup> n: atomic<u32>;\nfn f() { §n = 1; }", "use `atomicStore`");
    error("var<workgroup> atomicStores: atomic<u32>;\nfn f() { §atomicStores = 1; }", "use `atomicStore`");
    error("struct S { a: f32 } var<private> s: S; fn f() { §s = 1; }", "needs a value of the type `S`");
    error("fn f() { _ = §1 / 0; }", "by zero");
    error("fn f() { discard; }\n@compute @workgroup_size(1) fn §main() { f(); }", "for fragment shaders");
    error(&format!("@group(0) @binding(0) var<uniform> u: §bool; {ENTRY} {{ _ = u; }}"), "holds a bool");
    error("@fragment fn shade() -> @location(0) f32 { return §nothing; }", "`nothing`");
}

#[test]
fn a_place_is_that_in_the_file_after_rewritings_and_a_byte_order_mark() {
    let text = format!("enable subgroups; var<immediate> größe: f32; {ENTRY} {{ _ = größe + subgroupAdd(1.0) + §x; }}");
    assert_finds(&text, Severity::Error, "`x`");
    assert_eq!(excerpt_of("\u{feff}const a = b;"), "1 | const a = b;\n  |           ^");
}

#[test]
fn wgsl_that_is_newer_than_the_checker_gets_a_warning() {
    let warning = |marked: &str, words| assert_finds(marked, Severity::Warning, words);
    warning("enable f16, §clip_distances;", "only partly checked: the CPU backend has no `enable clip_distances;`");
    warning("requires §not_invented_yet;\nfn f() { future(); }", "not_invented_yet");
    warning("const N = 0; fn f() { if N != 0 && §4 / N > 1 {} }", "may skip");
    warning("const K = array(1, 2); const N = 4; fn f() { if N < 2 && §K[N] > 0 {} }", "may skip");
    warning("@fragment fn main() -> @builtin(frag_depth, §less) f32 { return 1; }", "frag_depth");
    warning("fn f() { var v = vec3f(); §v.xy = vec2f(); }", "swizzle");
    warning(
        &format!("@group(0) @binding(0) var<storage> raw: §buffer; {ENTRY} {{ _ = bufferLength(&raw); }}"),
        "`buffer`",
    );
    warning(&format!("§{}", "// Padding.\n".repeat(200_000)), "over the limit");
}

#[test]
fn a_mistake_that_the_runtime_would_find_is_an_error_in_newer_wgsl_too() {
    let text = format!("enable clip_distances; var<storage> §x: f32; {ENTRY} {{ _ = x; }}");
    assert_finds(&text, Severity::Error, "needs @group and @binding");
}

#[test]
fn a_mistake_in_a_live_comment_is_a_warning_because_browsers_ignore_it() {
    assert_finds(&format!("{ENTRY} {{\n  // @assert(§missing)\n}}"), Severity::Warning, "CPU backend will refuse");
    assert!(check(&format!("{ENTRY} {{\n  // @assert(1 < 2)\n}}")).is_empty());
}

#[test]
fn an_excerpt_is_short_and_holds_no_control_characters() {
    assert_eq!(
        excerpt_of("\n\r\n\tconst a = b; // \u{1b}[2J\r\n"),
        "3 | \tconst a = b; // \u{fffd}[2J\n  | \t          ^"
    );
    assert_eq!(excerpt_of("const a ="), "1 | const a =\n  |          ^");
    let padding = "/* é */".repeat(10_000);
    let excerpt = excerpt_of(&format!("{padding}const a = b;{padding}"));
    let [line, mark] = excerpt.lines().collect::<Vec<_>>()[..] else { panic!("{excerpt}") };
    assert!(line.chars().count() < 250 && line.starts_with("1 | …") && line.ends_with('…'), "{line}");
    assert_eq!(line.chars().nth(mark.len() - 1), Some('b'));
}

#[test]
fn a_text_past_the_runtime_s_limit_is_an_error_with_no_place() {
    let [finding] = &check(&" ".repeat(sluice::wgsl::MAX_SOURCE_BYTES + 1))[..] else { panic!() };
    assert!(finding.severity == Severity::Error && finding.place.is_none(), "{finding:?}");
}
