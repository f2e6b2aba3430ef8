//! Reads number literals, such as `1u`, `2.5e-3` and `0x1.8p3f`.

use super::scalar::{Kind, Scalar};
use crate::error::Result;
use crate::{error, fail};

impl Scalar {
    pub fn literal(text: &str) -> Result<Scalar> {
        let (kind, digits, exponent) =
            read_literal(text.as_bytes()).ok_or_else(|| error!(Compile, "`{text:.40}` is not a number"))?;
        match i64::try_from(digits.value) {
            _ if kind.is_float() => Scalar::rounded(kind, digits.scaled(exponent)),
            Ok(int) if digits.shift == 0 => Scalar::exact(kind, int),
            _ => fail!(Compile, "{text:.40} does not fit in {}", kind.name()),
        }
    }
}

/// `value` times `radix` to the power `shift`.
struct Digits {
    value: u64,
    radix: u32,
    shift: i32,
}

impl Digits {
    /// The number that these digits make with this exponent. It is computed here because `str::parse` cannot read
    /// hexadecimal floats. The result is correctly rounded for up to 15 digits and powers of ten up to 22. Beyond that,
    /// the last bits of the f64 may be wrong, which is too little to change an array's length or a workgroup's size.
    fn scaled(&self, exponent: i32) -> f64 {
        let (base, power) =
            if self.radix == 16 { (2.0, 4 * self.shift + exponent) } else { (10.0, self.shift + exponent) };
        let scale = f64::powi(base, power.abs());
        if power < 0 || self.value == 0 { self.value as f64 / scale } else { self.value as f64 * scale }
    }
}

/// Gives the kind, the digits and the exponent. None if the text is no literal.
fn read_literal(text: &[u8]) -> Option<(Kind, Digits, i32)> {
    let (radix, exponent_mark, mut rest) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, b'p', rest),
        _ => (10, b'e', text),
    };
    let (mut digits, mut has_point) = (Digits { value: 0, radix, shift: 0 }, false);
    while let [byte, tail @ ..] = rest {
        if let Some(digit) = char::from(*byte).to_digit(radix) {
            match digits.value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into())) {
                Some(value) => (digits.value, digits.shift) = (value, digits.shift - i32::from(has_point)),
                None => digits.shift += i32::from(!has_point),
            }
        } else if *byte != b'.' || std::mem::replace(&mut has_point, true) {
            break;
        }
        rest = tail;
    }
    let has_exponent = rest.first().is_some_and(|byte| byte.to_ascii_lowercase() == exponent_mark);
    let mut exponent = 0;
    if has_exponent {
        let sign = if rest.get(1) == Some(&b'-') { -1 } else { 1 };
        rest = rest.get(if matches!(rest.get(1), Some(b'+' | b'-')) { 2 } else { 1 }..)?;
        while let [digit @ b'0'..=b'9', tail @ ..] = rest {
            exponent = (exponent * 10 + sign * i32::from(digit - b'0')).clamp(-100_000_000, 100_000_000);
            rest = tail;
        }
    }
    let is_float = has_point || has_exponent;
    let kind = match rest {
        [] if is_float => Kind::AbstractFloat,
        [] => Kind::AbstractInt,
        [suffix] => Kind::of_suffix(*suffix).filter(|kind| kind.is_float() || !is_float)?,
        _ => return None,
    };
    Some((kind, digits, exponent))
}
