//! The Rust runtime on a real device, for `wasm-pack test --headless --chrome`.
#![cfg(target_arch = "wasm32")]

mod builtins;
#[path = "../common/mod.rs"]
mod common;
mod gpu;
mod launches;
mod memory;
mod tuning;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
