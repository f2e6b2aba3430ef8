//! WGSL's operators and conversions on scalars, as the specification has them.

use crate::executor::program::Formula;
use crate::wgsl::Kind;
use half::f16;
use naga::BinaryOperator;

/// What a register's 32 bits can stand for.
pub trait Word {
    fn from_word(word: u32) -> Self;
    fn to_word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty: $from:expr, $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word(word: u32) -> Self {
                $from(word)
            }
            #[inline(always)]
            fn to_word(self) -> u32 {
                $to(self)
            }
        }
    )*};
}

words! {
    u32: u32::from, u32::from;
    i32: u32::cast_signed, i32::cast_unsigned;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| word != 0, u32::from;
}

/// Makes a `Formula` of a closure on scalars: `formula!(|a: f32, b: f32| a + b)`. Each gets a loop of its own, which
/// the compiler can vectorise.
macro_rules! formula {
    (|$($name:ident: $ty:ty),+| $body:expr) => {
        (|results: &mut [u32], operands: &[&[u32]]| {
            use $crate::executor::lower::formulas::Word;
            let &[$($name),+] = operands else { unreachable!("a formula gets as many operands as it has parameters") };
            $(let $name = &$name[..results.len()];)+
            for thread in 0..results.len() {
                $(let $name = <$ty>::from_word($name[thread]);)+
                results[thread] = Word::to_word($body);
            }
        }) as $crate::executor::program::Formula
    };
}
pub(super) use formula;

/// The same closure for floats, for i32, and for u32 and bool.
macro_rules! by_kind {
    ($kind:expr, |$($name:ident),+| $body:expr) => {
        match $kind {
            Kind::F32 | Kind::F16 => formula!(|$($name: f32),+| $body),
            Kind::I32 => formula!(|$($name: i32),+| $body),
            _ => formula!(|$($name: u32),+| $body),
        }
    };
}
pub(super) use by_kind;

pub const ROUND_TO_F16: Formula = formula!(|x: f32| f16::from_f32(x).to_f32());
pub const F16_TO_BITS: Formula = formula!(|x: f32| u32::from(f16::from_f32(x).to_bits()));
pub const PACK_F16: Formula = formula!(|low: u32, high: u32| low | high << 16);
/// The second operand is 0 for the low half, and 16 for the high one.
pub const UNPACK_F16: Formula = formula!(|bits: u32, shift: u32| f16::from_bits((bits >> shift) as u16).to_f32());
pub const SELECT: Formula = formula!(|no: u32, yes: u32, condition: bool| if condition { yes } else { no });
pub const AND: Formula = formula!(|a: u32, b: u32| a & b);
pub const OR: Formula = formula!(|a: u32, b: u32| a | b);
pub const XOR: Formula = formula!(|a: u32, b: u32| a ^ b);
pub const SAME_BITS: Formula = formula!(|a: u32, b: u32| a == b);

pub fn add(kind: Kind) -> Formula {
    if kind.is_float() { formula!(|a: f32, b: f32| a + b) } else { formula!(|a: u32, b: u32| a.wrapping_add(b)) }
}

pub fn subtract(kind: Kind) -> Formula {
    if kind.is_float() { formula!(|a: f32, b: f32| a - b) } else { formula!(|a: u32, b: u32| a.wrapping_sub(b)) }
}

pub fn multiply(kind: Kind) -> Formula {
    if kind.is_float() { formula!(|a: f32, b: f32| a * b) } else { formula!(|a: u32, b: u32| a.wrapping_mul(b)) }
}

pub fn min(kind: Kind) -> Formula {
    by_kind!(kind, |a, b| a.min(b))
}

pub fn max(kind: Kind) -> Formula {
    by_kind!(kind, |a, b| a.max(b))
}

/// `kind` is that of the left operand.
pub fn binary(operator: BinaryOperator, kind: Kind) -> Formula {
    use BinaryOperator::*;
    match (operator, kind) {
        (Add, _) => add(kind),
        (Subtract, _) => subtract(kind),
        (Multiply, _) => multiply(kind),
        // An integer divided by zero stays as it is, and so does the lowest i32 divided by -1. Both leave no remainder.
        (Divide, Kind::I32) => formula!(|a: i32, b: i32| a.checked_div(b).unwrap_or(a)),
        (Divide, Kind::U32) => formula!(|a: u32, b: u32| a.checked_div(b).unwrap_or(a)),
        (Divide, _) => formula!(|a: f32, b: f32| a / b),
        (Modulo, Kind::I32) => formula!(|a: i32, b: i32| a.checked_rem(b).unwrap_or(0)),
        (Modulo, Kind::U32) => formula!(|a: u32, b: u32| a.checked_rem(b).unwrap_or(0)),
        (Modulo, _) => formula!(|a: f32, b: f32| a - b * (a / b).trunc()),
        (Equal, _) => by_kind!(kind, |a, b| a == b),
        (NotEqual, _) => by_kind!(kind, |a, b| a != b),
        (Less, _) => by_kind!(kind, |a, b| a < b),
        (LessEqual, _) => by_kind!(kind, |a, b| a <= b),
        (Greater, _) => by_kind!(kind, |a, b| a > b),
        (GreaterEqual, _) => by_kind!(kind, |a, b| a >= b),
        (And | LogicalAnd, _) => AND,
        (InclusiveOr | LogicalOr, _) => OR,
        (ExclusiveOr, _) => XOR,
        // Only the low five bits of a shift's distance count.
        (ShiftLeft, _) => formula!(|a: u32, b: u32| a.wrapping_shl(b)),
        (ShiftRight, Kind::I32) => formula!(|a: i32, b: u32| a.wrapping_shr(b)),
        (ShiftRight, _) => formula!(|a: u32, b: u32| a.wrapping_shr(b)),
    }
}

/// None where the bits stay as they are. An f16 result is still to be rounded.
pub fn conversion(from: Kind, to: Kind) -> Option<Formula> {
    Some(match (from, to) {
        (Kind::F32 | Kind::F16, Kind::Bool) => formula!(|x: f32| x != 0.0),
        (_, Kind::Bool) => formula!(|x: u32| x != 0),
        // A float that is too large becomes the largest integer that its own type can hold exactly.
        (Kind::F32, Kind::I32) => formula!(|x: f32| (x as i32).min(2_147_483_520)),
        (Kind::F32, Kind::U32) => formula!(|x: f32| (x as u32).min(4_294_967_040)),
        (Kind::F16, Kind::I32) => formula!(|x: f32| (x as i32).clamp(-65504, 65504)),
        (Kind::F16, Kind::U32) => formula!(|x: f32| (x as u32).min(65504)),
        (Kind::I32, Kind::F32 | Kind::F16) => formula!(|x: i32| x as f32),
        (Kind::U32 | Kind::Bool, Kind::F32 | Kind::F16) => formula!(|x: u32| x as f32),
        _ => return None,
    })
}

pub fn from_number(kind: Kind, number: f64) -> u32 {
    match kind {
        Kind::Bool => u32::from(number != 0.0),
        Kind::I32 => (number as i32).cast_unsigned(),
        Kind::U32 => number as u32,
        Kind::F16 => f16::from_f64(number).to_f32().to_bits(),
        _ => (number as f32).to_bits(),
    }
}
