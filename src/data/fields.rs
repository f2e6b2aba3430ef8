//! Types for the fields of options and stored documents that a plain number or `Option` cannot express.

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};

pub(super) const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A count, or `Infinity` for no limit, which becomes `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ceiling(pub u64);

impl<'de> Deserialize<'de> for Ceiling {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Ceiling, D::Error> {
        match f64::deserialize(deserializer)? {
            number if number > MAX_SAFE_INTEGER => Ok(Ceiling(u64::MAX)),
            number if number >= 0.0 && number.fract() == 0.0 => Ok(Ceiling(number as u64)),
            number => Err(Error::invalid_value(Unexpected::Float(number), &"a non-negative integer or Infinity")),
        }
    }
}

/// None where the input does not fit `T`, so that one damaged part does not spoil a whole document.
pub struct Lenient<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Lenient<T>, D::Error> {
        Ok(Lenient(T::deserialize(deserializer).ok()))
    }
}
