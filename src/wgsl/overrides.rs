//! The values that a caller gives for a module's `override` declarations.

use super::scalar::{Kind, Scalar};
use crate::error;
use crate::error::Result;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// By name.
pub type Overrides = BTreeMap<String, GivenOverride>;

/// A value, or why it is not one. Reflection refuses it, so that every error about a constant is worded alike.
#[derive(Clone, Debug)]
pub struct GivenOverride(pub Result<Override>);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Override {
    Bool(bool),
    Number(f64),
}

impl Override {
    pub(super) fn of(scalar: Scalar) -> Override {
        match scalar.kind {
            Kind::Bool => Override::Bool(scalar.int != 0),
            _ => Override::Number(scalar.float),
        }
    }

    /// WebGPU takes a bool as 0 or 1.
    pub(super) fn as_number(self) -> f64 {
        match self {
            Override::Bool(flag) => flag.into(),
            Override::Number(number) => number,
        }
    }

    /// The kind is unknown where it comes from a default that Sluice cannot evaluate. The browser then checks the fit.
    pub(super) fn as_scalar(self, kind: Option<Kind>) -> Result<Scalar> {
        let natural_kind = match self {
            Override::Bool(_) => Kind::Bool,
            Override::Number(number) if number.fract() == 0.0 && number.abs() < 1e18 => Kind::AbstractInt,
            Override::Number(_) => Kind::AbstractFloat,
        };
        let kind = kind.unwrap_or(natural_kind);
        let scalar = if kind.is_float() {
            Scalar::rounded(kind, self.as_number()).ok().filter(|_| natural_kind != Kind::Bool)
        } else {
            Scalar::exact(kind, self.as_number() as i64).ok().filter(|_| natural_kind != Kind::AbstractFloat)
        };
        scalar.ok_or_else(|| error!(InvalidArgument, "expected a value that fits in {}, got {self}", kind.name()))
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Override::Bool(flag) => write!(f, "{flag}"),
            Override::Number(number) => write!(f, "{number}"),
        }
    }
}

impl<'de> Deserialize<'de> for GivenOverride {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<GivenOverride, D::Error> {
        Ok(GivenOverride(deserializer.deserialize_any(OverrideVisitor).map_err(|why| error!(InvalidArgument, "{why}"))))
    }
}

struct OverrideVisitor;

impl Visitor<'_> for OverrideVisitor {
    type Value = Override;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or a boolean")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Override, E> {
        Ok(Override::Bool(flag))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Override, E> {
        Ok(Override::Number(number))
    }
}
