#![no_main]

// The length picks the seed, so that mutation also tries other data, orders and checks.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sluice_fuzz::executor(&String::from_utf8_lossy(bytes), bytes.len() as u64);
});
