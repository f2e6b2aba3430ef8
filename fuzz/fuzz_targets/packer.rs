#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The text declares a type `World`. The values are drawn from a seed that changes with the text.
    let seed = bytes.iter().fold(0u64, |seed, &byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let user = "@group(0) @binding(0) var<storage> data: World; @compute @workgroup_size(1) fn main() { _ = &data; }";
    sluice_fuzz::packer(&format!("{user}{}", String::from_utf8_lossy(bytes)), seed);
});
