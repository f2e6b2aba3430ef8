//! WGSL's numeric built-in functions that work component by component, and those that pack and unpack.

use super::code::{Code, Data, EXPENSIVE, MODERATE, Operand, Operands, single};
use super::formulas::{self, by_kind, formula};
use crate::error::Result;
use crate::executor::program::Formula;
use crate::wgsl::Kind;
use naga::MathFunction::{self, *};
use smallvec::SmallVec;

impl Code {
    pub fn builtin(&mut self, function: MathFunction, arguments: &[Data]) -> Result<Operands> {
        let scalars: SmallVec<[&[Operand]; 4]> = arguments.iter().map(|argument| &*argument.scalars).collect();
        let (kind, first) = (arguments[0].kind(), scalars[0]);
        self.formula_cost = MODERATE;
        if let Some(formula) = transcendental(function) {
            self.formula_cost = EXPENSIVE;
            return Ok(self.each(formula, &scalars));
        }
        if let Some(formula) = numeric(function, kind).or_else(|| bitwise(function, kind)) {
            return Ok(self.each(formula, &scalars));
        }
        if let Some(formula) = packing(function) {
            let fields = self.each(formula, &[first, &shifts(first.len() as u32)]);
            return Ok(single(self.fold(formulas::OR, &fields)));
        }
        if let Some((count, formula)) = unpacking(function) {
            return Ok(self.each(formula, &[first, &shifts(count)]));
        }
        // These two give a struct of two values, each with the argument's shape.
        let mut both = |formulas: [Formula; 2]| formulas.into_iter().flat_map(|it| self.each(it, &scalars)).collect();
        Ok(match function {
            Modf => both([formula!(|x: f32| x - x.trunc()), formula!(|x: f32| x.trunc())]),
            Frexp => both([formula!(|x: f32| libm::frexpf(x).0), formula!(|x: f32| libm::frexpf(x).1)]),
            Pack2x16float => self.pack_halves(first),
            Unpack2x16float => self.unpack_halves(first[0]),
            _ => self.geometric(function, arguments)?,
        })
    }
}

fn transcendental(function: MathFunction) -> Option<Formula> {
    Some(match function {
        Cos => formula!(|x: f32| libm::cosf(x)),
        Cosh => formula!(|x: f32| libm::coshf(x)),
        Sin => formula!(|x: f32| libm::sinf(x)),
        Sinh => formula!(|x: f32| libm::sinhf(x)),
        Tan => formula!(|x: f32| libm::tanf(x)),
        Tanh => formula!(|x: f32| libm::tanhf(x)),
        Acos => formula!(|x: f32| libm::acosf(x)),
        Asin => formula!(|x: f32| libm::asinf(x)),
        Atan => formula!(|x: f32| libm::atanf(x)),
        Atan2 => formula!(|y: f32, x: f32| libm::atan2f(y, x)),
        Asinh => formula!(|x: f32| libm::asinhf(x)),
        Acosh => formula!(|x: f32| libm::acoshf(x)),
        Atanh => formula!(|x: f32| libm::atanhf(x)),
        Exp => formula!(|x: f32| libm::expf(x)),
        Exp2 => formula!(|x: f32| libm::exp2f(x)),
        Log => formula!(|x: f32| libm::logf(x)),
        Log2 => formula!(|x: f32| libm::log2f(x)),
        // GPUs compute exp2(y * log2(x)), so a negative base gives NaN even where the exponent is whole.
        Pow => formula!(|x: f32, y: f32| if x < 0.0 { f32::NAN } else { libm::powf(x, y) }),
        _ => return None,
    })
}

fn numeric(function: MathFunction, kind: Kind) -> Option<Formula> {
    Some(match (function, kind) {
        (Abs, Kind::U32) => formula!(|x: u32| x),
        (Abs, Kind::I32) => formula!(|x: i32| x.wrapping_abs()),
        (Abs, _) => formula!(|x: f32| x.abs()),
        (Sign, Kind::I32) => formula!(|x: i32| x.signum()),
        (Sign, _) => formula!(|x: f32| if x == 0.0 { 0.0 } else { x.signum() }),
        (Min, _) => formulas::min(kind),
        (Max, _) => formulas::max(kind),
        (Clamp, _) => by_kind!(kind, |x, low, high| x.max(low).min(high)),
        (Saturate, _) => formula!(|x: f32| clamp_to_one(x, 0.0)),
        (Radians, _) => formula!(|x: f32| x.to_radians()),
        (Degrees, _) => formula!(|x: f32| x.to_degrees()),
        (Ceil, _) => formula!(|x: f32| x.ceil()),
        (Floor, _) => formula!(|x: f32| x.floor()),
        (Round, _) => formula!(|x: f32| x.round_ties_even()),
        (Trunc, _) => formula!(|x: f32| x.trunc()),
        (Fract, _) => formula!(|x: f32| x - x.floor()),
        (Ldexp, _) => formula!(|x: f32, exponent: i32| libm::ldexpf(x, exponent)),
        (Sqrt, _) => formula!(|x: f32| x.sqrt()),
        (InverseSqrt, _) => formula!(|x: f32| x.sqrt().recip()),
        (Fma, _) => formula!(|a: f32, b: f32, c: f32| (f64::from(a) * f64::from(b) + f64::from(c)) as f32),
        (Mix, _) => formula!(|a: f32, b: f32, t: f32| a * (1.0 - t) + b * t),
        (Step, _) => formula!(|edge: f32, x: f32| f32::from(edge <= x)),
        (SmoothStep, _) => formula!(|low: f32, high: f32, x: f32| {
            let t = clamp_to_one((x - low) / (high - low), 0.0);
            t * t * (3.0 - 2.0 * t)
        }),
        (QuantizeToF16, _) => formulas::ROUND_TO_F16,
        _ => return None,
    })
}

/// A NaN becomes `least`, where `f32::clamp` would keep it.
fn clamp_to_one(x: f32, least: f32) -> f32 {
    x.max(least).min(1.0)
}

fn bitwise(function: MathFunction, kind: Kind) -> Option<Formula> {
    Some(match (function, kind) {
        (CountLeadingZeros, _) => formula!(|x: u32| x.leading_zeros()),
        (CountTrailingZeros, _) => formula!(|x: u32| x.trailing_zeros()),
        (CountOneBits, _) => formula!(|x: u32| x.count_ones()),
        (ReverseBits, _) => formula!(|x: u32| x.reverse_bits()),
        (FirstTrailingBit, _) => formula!(|x: u32| if x == 0 { u32::MAX } else { x.trailing_zeros() }),
        // Of a negative number, it is the first bit that differs from the sign.
        (FirstLeadingBit, Kind::I32) => formula!(|x: i32| 31u32.wrapping_sub((x ^ x >> 31).leading_zeros())),
        (FirstLeadingBit, _) => formula!(|x: u32| 31u32.wrapping_sub(x.leading_zeros())),
        (ExtractBits, Kind::I32) => formula!(|x: i32, offset: u32, count: u32| match field(offset, count) {
            (_, 0) => 0,
            (offset, count) => x << (32 - offset - count) >> (32 - count),
        }),
        (ExtractBits, _) => formula!(|x: u32, offset: u32, count: u32| (x & mask(offset, count)).wrapping_shr(offset)),
        (InsertBits, _) => formula!(|x: u32, new: u32, offset: u32, count: u32| {
            x & !mask(offset, count) | new.wrapping_shl(offset) & mask(offset, count)
        }),
        (Dot4U8Packed, _) => formula!(|a: u32, b: u32| dot_of_bytes(a, b, i32::from)),
        (Dot4I8Packed, _) => formula!(|a: u32, b: u32| dot_of_bytes(a, b, |byte| byte.cast_signed().into())),
        _ => return None,
    })
}

/// The part of a field of bits that lies within the word.
fn field(offset: u32, count: u32) -> (u32, u32) {
    (offset.min(32), count.min(32 - offset.min(32)))
}

fn mask(offset: u32, count: u32) -> u32 {
    let (offset, count) = field(offset, count);
    (((1u64 << count) - 1) << offset) as u32
}

fn dot_of_bytes(a: u32, b: u32, widen: impl Fn(u8) -> i32) -> i32 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| widen(a) * widen(b)).sum()
}

/// Where each of `count` equal fields begins in a word.
fn shifts(count: u32) -> Operands {
    (0..count).map(|field| Operand::Constant(field * 32 / count)).collect()
}

/// Puts one component into its field of an otherwise empty word.
fn packing(function: MathFunction) -> Option<Formula> {
    fn scaled(x: f32, least: f32, scale: f32) -> u32 {
        ((0.5 + scale * clamp_to_one(x, least)).floor() as i32).cast_unsigned()
    }
    Some(match function {
        Pack4x8snorm => formula!(|x: f32, shift: u32| (scaled(x, -1.0, 127.0) & 0xff) << shift),
        Pack4x8unorm => formula!(|x: f32, shift: u32| scaled(x, 0.0, 255.0) << shift),
        Pack2x16snorm => formula!(|x: f32, shift: u32| (scaled(x, -1.0, 32767.0) & 0xffff) << shift),
        Pack2x16unorm => formula!(|x: f32, shift: u32| scaled(x, 0.0, 65535.0) << shift),
        Pack4xI8 | Pack4xU8 => formula!(|x: u32, shift: u32| (x & 0xff) << shift),
        Pack4xI8Clamp => formula!(|x: i32, shift: u32| (x.clamp(-128, 127) & 0xff) << shift),
        Pack4xU8Clamp => formula!(|x: u32, shift: u32| x.min(255) << shift),
        _ => return None,
    })
}

/// How many components there are, and how one is taken from its field.
fn unpacking(function: MathFunction) -> Option<(u32, Formula)> {
    Some(match function {
        Unpack4x8snorm => (4, formula!(|x: u32, shift: u32| (f32::from((x >> shift) as i8) / 127.0).max(-1.0))),
        Unpack4x8unorm => (4, formula!(|x: u32, shift: u32| f32::from((x >> shift) as u8) / 255.0)),
        Unpack2x16snorm => (2, formula!(|x: u32, shift: u32| (f32::from((x >> shift) as i16) / 32767.0).max(-1.0))),
        Unpack2x16unorm => (2, formula!(|x: u32, shift: u32| f32::from((x >> shift) as u16) / 65535.0)),
        Unpack4xI8 => (4, formula!(|x: u32, shift: u32| i32::from((x >> shift) as i8))),
        Unpack4xU8 => (4, formula!(|x: u32, shift: u32| (x >> shift) & 0xff)),
        _ => return None,
    })
}
