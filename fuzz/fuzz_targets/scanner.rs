#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    sluice_fuzz::scanner(&text);
    // Few mutations of a whole module reach the evaluator, so the text is also tried as an expression.
    sluice_fuzz::scanner(&format!("@compute @workgroup_size({text}) fn main() {{}}"));
});
