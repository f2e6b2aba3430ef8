//! Arithmetic and printing that the wasm borrows from JS, because Rust's own come with large tables.

pub use platform::{log2, pow, remainder, to_text};

#[cfg(target_arch = "wasm32")]
mod platform {
    pub use js_sys::Math::{log2, pow};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = String)]
        pub fn to_text(number: f64) -> String;
    }

    pub fn remainder(dividend: f64, divisor: f64) -> f64 {
        (JsValue::from(dividend) % JsValue::from(divisor)).as_f64().unwrap_or(f64::NAN)
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    pub fn log2(number: f64) -> f64 {
        number.log2()
    }

    pub fn pow(base: f64, exponent: f64) -> f64 {
        base.powf(exponent)
    }

    pub fn remainder(dividend: f64, divisor: f64) -> f64 {
        dividend % divisor
    }

    pub fn to_text(number: f64) -> String {
        number.to_string()
    }
}
