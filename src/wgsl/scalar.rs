//! Scalar constants: their kinds, conversions and operators.

use super::tokens::kind::*;
use crate::data::DType;
use crate::error::Result;
use crate::{error, fail};

/// The type of a scalar. WGSL converts automatically only to a kind that comes later here, so `max` finds a common one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    AbstractInt,
    AbstractFloat,
    I32,
    U32,
    F32,
    F16,
    Bool,
}

impl Kind {
    pub fn named(name: &str) -> Option<Kind> {
        [Kind::I32, Kind::U32, Kind::F32, Kind::F16, Kind::Bool].into_iter().find(|kind| kind.name() == name)
    }

    /// The last letter of `1u` or `vec3f`.
    pub fn of_suffix(suffix: u8) -> Option<Kind> {
        match suffix {
            b'i' => Some(Kind::I32),
            b'u' => Some(Kind::U32),
            b'f' => Some(Kind::F32),
            b'h' => Some(Kind::F16),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["an abstract integer", "an abstract float", "i32", "u32", "f32", "f16", "bool"][self as usize]
    }

    pub fn is_float(self) -> bool {
        matches!(self, Kind::AbstractFloat | Kind::F32 | Kind::F16)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::AbstractInt | Kind::I32 | Kind::U32)
    }

    pub fn concrete(self) -> Kind {
        match self {
            Kind::AbstractInt => Kind::I32,
            Kind::AbstractFloat => Kind::F32,
            kind => kind,
        }
    }

    pub fn dtype(self) -> DType {
        match self.concrete() {
            Kind::F32 => DType::F32,
            Kind::F16 => DType::F16,
            Kind::I32 => DType::I32,
            _ => DType::U32,
        }
    }

    pub fn unfit_operand(self) -> error::Error {
        error!(Compile, "this operation does not take {}", self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub kind: Kind,
    /// The exact value of an integer or a bool.
    pub int: i64,
    /// The value, whatever the kind.
    pub float: f64,
}

impl Scalar {
    pub fn flag(flag: bool) -> Scalar {
        Scalar::wrapping(Kind::Bool, flag.into())
    }

    /// Keeps the bits that the kind has room for.
    pub fn wrapping(kind: Kind, int: i64) -> Scalar {
        let int = match kind {
            Kind::I32 => (int as i32).into(),
            Kind::U32 => (int as u32).into(),
            Kind::Bool => int & 1,
            _ => int,
        };
        Scalar { kind, int, float: int as f64 }
    }

    pub fn exact(kind: Kind, int: i64) -> Result<Scalar> {
        Some(Scalar::wrapping(kind, int))
            .filter(|scalar| scalar.int == int)
            .ok_or_else(|| error!(Compile, "{int} does not fit in {}", kind.name()))
    }

    pub fn rounded(kind: Kind, number: f64) -> Result<Scalar> {
        let dtype = kind.dtype();
        let float = if kind == Kind::AbstractFloat { number } else { dtype.decode(dtype.encode(number)) };
        if !float.is_finite() {
            fail!(Compile, "{number:?} does not fit in {}", kind.name());
        }
        Ok(Scalar { kind, int: float as i64, float })
    }

    /// The conversion that WGSL makes automatically.
    pub fn coerce(self, kind: Kind) -> Result<Scalar> {
        match self.kind {
            from if from == kind => Ok(self),
            Kind::AbstractInt | Kind::AbstractFloat if kind.is_float() => Scalar::rounded(kind, self.float),
            Kind::AbstractInt if kind.is_integer() => Scalar::exact(kind, self.int),
            from => fail!(Compile, "expected {}, found {}", kind.name(), from.name()),
        }
    }

    /// The conversion that `u32(x)` asks for.
    pub fn cast(self, kind: Kind) -> Result<Scalar> {
        match kind {
            Kind::Bool => Ok(Scalar::flag(self.float != 0.0)),
            _ if kind.is_float() => Scalar::rounded(kind, self.float),
            Kind::I32 if self.kind.is_float() => Scalar::exact(kind, (self.float as i32).into()),
            Kind::U32 if self.kind.is_float() => Scalar::exact(kind, (self.float as u32).into()),
            _ if self.kind == Kind::AbstractInt => Scalar::exact(kind, self.int),
            _ => Ok(Scalar::wrapping(kind, self.int)),
        }
    }

    pub fn unary(self, operator: u8) -> Result<Scalar> {
        match operator {
            b'-' if self.kind != Kind::U32 => Scalar::wrapping(self.kind, 0).binary(b'-', self),
            b'~' if self.kind.is_integer() => Ok(Scalar::wrapping(self.kind, !self.int)),
            b'!' if self.kind == Kind::Bool => Ok(Scalar::flag(self.int == 0)),
            _ => Err(self.kind.unfit_operand()),
        }
    }

    pub fn binary(self, operator: u8, right: Scalar) -> Result<Scalar> {
        if matches!(operator, SHIFT_LEFT | SHIFT_RIGHT) {
            return self.shift(operator, right.coerce(Kind::U32)?.int);
        }
        let kind = self.kind.max(right.kind);
        let (left, right) = (self.coerce(kind)?, right.coerce(kind)?);
        let (is_less, is_equal) = if kind.is_float() {
            (left.float < right.float, left.float == right.float)
        } else {
            (left.int < right.int, left.int == right.int)
        };
        Ok(match operator {
            b'<' => Scalar::flag(is_less),
            b'>' => Scalar::flag(!is_less && !is_equal),
            AT_MOST => Scalar::flag(is_less || is_equal),
            AT_LEAST => Scalar::flag(!is_less),
            EQUAL => Scalar::flag(is_equal),
            NOT_EQUAL => Scalar::flag(!is_equal),
            _ if kind.is_float() => return float_operation(kind, left.float, operator, right.float),
            b'&' | AND => Scalar::wrapping(kind, left.int & right.int),
            b'|' | OR => Scalar::wrapping(kind, left.int | right.int),
            b'^' => Scalar::wrapping(kind, left.int ^ right.int),
            _ => return integer_operation(kind, left.int, operator, right.int),
        })
    }

    fn shift(self, operator: u8, count: i64) -> Result<Scalar> {
        if !self.kind.is_integer() {
            return Err(self.kind.unfit_operand());
        }
        let bits = count.min(63);
        if (count >= 32 && self.kind != Kind::AbstractInt)
            || (operator == SHIFT_LEFT && self.int << bits >> bits != self.int)
        {
            fail!(Compile, "a shift by {count} overflows {}", self.kind.name());
        }
        Scalar::exact(self.kind, if operator == SHIFT_LEFT { self.int << bits } else { self.int >> bits })
    }
}

fn float_operation(kind: Kind, left: f64, operator: u8, right: f64) -> Result<Scalar> {
    let result = match operator {
        b'+' => left + right,
        b'-' => left - right,
        b'*' => left * right,
        b'/' => left / right,
        b'%' => left % right,
        _ => return Err(kind.unfit_operand()),
    };
    Scalar::rounded(kind, result)
}

/// Concrete integers wrap; abstract ones must not overflow.
fn integer_operation(kind: Kind, left: i64, operator: u8, right: i64) -> Result<Scalar> {
    let (result, overflowed) = match operator {
        _ if kind == Kind::Bool => return Err(kind.unfit_operand()),
        b'+' => left.overflowing_add(right),
        b'-' => left.overflowing_sub(right),
        b'*' => left.overflowing_mul(right),
        _ if right == 0 => fail!(Compile, "division by zero"),
        b'/' => left.overflowing_div(right),
        _ => left.overflowing_rem(right),
    };
    if overflowed && kind == Kind::AbstractInt {
        fail!(Compile, "the result does not fit in 64 bits");
    }
    Ok(Scalar::wrapping(kind, result))
}
