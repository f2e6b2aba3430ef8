//! The options that have a number for each axis of a batch.

use crate::data::Value;
use serde::de::{Error, IgnoredAny, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;

#[derive(Clone, Copy)]
pub enum PerAxis {
    One(u64),
    /// Outer and inner.
    Two([u64; 2]),
}

impl PerAxis {
    /// A single axis is the inner one, and the outer then gets `absent`.
    pub fn both(self, absent: u64) -> [u64; 2] {
        match self {
            PerAxis::One(inner) => [absent, inner],
            PerAxis::Two(both) => both,
        }
    }

    pub fn largest(self) -> u64 {
        let [outer, inner] = self.both(0);
        outer.max(inner)
    }

    pub fn is_pair(self) -> bool {
        matches!(self, PerAxis::Two(_))
    }
}

impl fmt::Display for PerAxis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PerAxis::One(number) => write!(f, "{number}"),
            PerAxis::Two([outer, inner]) => write!(f, "[{outer}, {inner}]"),
        }
    }
}

impl<'de> Deserialize<'de> for PerAxis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<PerAxis, D::Error> {
        deserializer.deserialize_any(PerAxisVisitor)
    }
}

struct PerAxisVisitor;

impl<'de> Visitor<'de> for PerAxisVisitor {
    type Value = PerAxis;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a whole number, or a pair of them as [outer, inner]")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<PerAxis, E> {
        Value::Number(number).count().map(PerAxis::One).map_err(|error| E::custom(error.message()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<PerAxis, A::Error> {
        match (numbers.next_element()?, numbers.next_element()?, numbers.next_element::<IgnoredAny>()?) {
            (Some(outer), Some(inner), None) => Ok(PerAxis::Two([outer, inner])),
            _ => Err(Error::invalid_value(Unexpected::Other("an array of another length"), &self)),
        }
    }
}
