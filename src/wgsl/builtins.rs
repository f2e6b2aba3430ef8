//! The built-in functions that sizes and counts are made with.

use super::constant::Constant;
use super::scalar::{Kind, Scalar};
use super::words::is_listed;
use crate::error::{Error, Result};
use crate::{error, fail};

/// Valid in a constant expression, but no size or binding is known to need them, so Sluice does not evaluate them.
const UNEVALUATED: &str = "acos acosh asin asinh atan atan2 atanh cos cosh cross determinant distance dot4I8Packed \
    dot4U8Packed faceForward frexp modf normalize reflect refract sin sinh smoothstep tan tanh transpose";

pub fn call(name: &str, arguments: &[Constant]) -> Result<Constant> {
    match (name, arguments) {
        ("all", [vector]) => fold(b'&', vector),
        ("any", [vector]) => fold(b'|', vector),
        ("dot", [left, right]) => fold(b'+', &left.clone().binary(b'*', right.clone())?),
        ("length", [vector]) => call("sqrt", &[call("dot", &[vector.clone(), vector.clone()])?]),
        _ if is_listed(UNEVALUATED, name) || name.starts_with("pack") || name.starts_with("unpack") => {
            fail!(Unsupported, "Sluice does not evaluate `{name}`; write its result as a number")
        }
        _ => Constant::zip(arguments, &|lane| call_on_scalars(name, lane)),
    }
}

pub fn bitcast(value: Constant, to: Kind) -> Result<Constant> {
    Constant::zip(&[value], &|lane| {
        let from = lane[0];
        if from.kind == Kind::F16 || to == Kind::F16 {
            fail!(Unsupported, "Sluice does not evaluate `bitcast` of f16");
        }
        let bits = from.kind.dtype().encode(from.float);
        if to.is_float() { Scalar::rounded(to, to.dtype().decode(bits)) } else { Ok(Scalar::wrapping(to, bits.into())) }
    })
}

fn fold(operator: u8, vector: &Constant) -> Result<Constant> {
    let lanes = vector.lanes()?;
    lanes[1..].iter().try_fold(lanes[0], |total, &lane| total.binary(operator, lane)).map(Constant::Scalar)
}

fn unknown(name: &str, count: usize) -> Error {
    error!(Compile, "`{name}` is neither a type nor a built-in function of {count} arguments")
}

fn call_on_scalars(name: &str, arguments: &[Scalar]) -> Result<Scalar> {
    let select = |no: Scalar, yes: Scalar, condition: Scalar| {
        let chosen = if condition.coerce(Kind::Bool)?.int == 0 { no } else { yes };
        chosen.coerce(no.kind.max(yes.kind))
    };
    let min = |a: Scalar, b: Scalar| select(a, b, b.binary(b'<', a)?);
    let max = |a: Scalar, b: Scalar| select(a, b, a.binary(b'<', b)?);
    match (name, arguments) {
        ("select", &[no, yes, condition]) => select(no, yes, condition),
        ("min", &[a, b]) => min(a, b),
        ("max", &[a, b]) => max(a, b),
        ("clamp", &[x, low, high]) => min(max(x, low)?, high),
        ("abs", &[x]) if x.float < 0.0 => x.unary(b'-'),
        ("abs", &[x]) => Ok(x),
        ("sign", &[x]) => Ok(Scalar::wrapping(x.kind, i64::from(x.float > 0.0) - i64::from(x.float < 0.0))),
        _ => on_bits(name, arguments)
            .or_else(|| on_floats(name, arguments))
            .unwrap_or_else(|| Err(unknown(name, arguments.len()))),
    }
}

fn on_bits(name: &str, arguments: &[Scalar]) -> Option<Result<Scalar>> {
    let first = arguments.first().filter(|first| first.kind.is_integer())?;
    let (kind, bits) = (first.kind.concrete(), first.int as u32);
    let field = |offset: Scalar, count: Scalar| {
        let offset = offset.int.clamp(0, 32);
        (offset, count.int.clamp(0, 32 - offset))
    };
    let result: i64 = match (name, &arguments[1..]) {
        ("countOneBits", []) => bits.count_ones().into(),
        ("countLeadingZeros", []) => bits.leading_zeros().into(),
        ("countTrailingZeros", []) => bits.trailing_zeros().into(),
        ("reverseBits", []) => bits.reverse_bits().into(),
        ("firstLeadingBit", []) => 31 - i64::from(if first.int < 0 { !bits } else { bits }.leading_zeros()),
        ("firstTrailingBit", []) if bits == 0 => -1,
        ("firstTrailingBit", []) => bits.trailing_zeros().into(),
        ("extractBits", &[offset, count]) => match field(offset, count) {
            (_, 0) => 0,
            (offset, count) if kind == Kind::I32 => first.int << (64 - offset - count) >> (64 - count),
            (offset, count) => first.int >> offset & ((1 << count) - 1),
        },
        ("insertBits", &[inserted, offset, count]) => {
            let (offset, count) = field(offset, count);
            let mask = ((1 << count) - 1) << offset;
            let kind = first.kind.max(inserted.kind).concrete();
            return Some(Ok(Scalar::wrapping(kind, first.int & !mask | inserted.int << offset & mask)));
        }
        _ => return None,
    };
    Some(Ok(Scalar::wrapping(kind, result)))
}

fn on_floats(name: &str, arguments: &[Scalar]) -> Option<Result<Scalar>> {
    let typed = if name == "ldexp" { arguments.get(..1)? } else { arguments };
    let kind = typed.iter().fold(Kind::AbstractFloat, |kind, argument| kind.max(argument.kind));
    let [x, y, z] = [0, 1, 2].map(|index| arguments.get(index).map_or(0.0, |argument| argument.float));
    let result = match (name, arguments.len()) {
        ("ceil", 1) => x.ceil(),
        ("floor", 1) => x.floor(),
        ("round", 1) => x.round_ties_even(),
        ("trunc", 1) => x.trunc(),
        ("fract", 1) => x - x.floor(),
        ("saturate", 1) => x.clamp(0.0, 1.0),
        ("sqrt", 1) => x.sqrt(),
        ("inverseSqrt", 1) => 1.0 / x.sqrt(),
        ("exp", 1) => x.exp(),
        ("exp2", 1) => x.exp2(),
        ("log", 1) => x.ln(),
        ("log2", 1) => x.log2(),
        ("degrees", 1) => x.to_degrees(),
        ("radians", 1) => x.to_radians(),
        ("quantizeToF16", 1) => Scalar::rounded(Kind::F16, x).map_or(f64::INFINITY, |half| half.float),
        ("pow", 2) => x.powf(y),
        ("ldexp", 2) => x * y.exp2(),
        ("step", 2) => f64::from(u8::from(x <= y)),
        ("fma", 3) => x * y + z,
        ("mix", 3) => x * (1.0 - z) + y * z,
        _ => return None,
    };
    Some(if kind.is_float() { Scalar::rounded(kind, result) } else { Err(kind.unfit_operand()) })
}
