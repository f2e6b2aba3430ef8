//! The option `shape`.

use super::check_floats;
use super::kernel::Form;
use crate::data::Value;
use crate::error::Result;
use crate::fail;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;

/// The lengths of the signal's dimensions. Elements that are neighbours in the last are neighbours in memory.
#[derive(Clone)]
pub struct Shape(pub Vec<u64>);

impl Shape {
    /// The other methods may be used only after this.
    pub(super) fn check(&self) -> Result<()> {
        if !(1..=3).contains(&self.0.len()) {
            fail!(InvalidArgument, "expected one to three lengths, got {}", self.0.len());
        }
        if self.0.contains(&0) {
            fail!(InvalidArgument, "expected positive lengths, got {:?}", self.0);
        }
        check_floats("twice the product of the lengths", self.0.iter().fold(2, |all, &it| all.saturating_mul(it)))
    }

    pub(super) fn split_last(&self) -> (u64, &[u64]) {
        let (others, last) = self.0.split_at(self.0.len() - 1);
        (last[0], others)
    }

    /// The floats in one block whose last dimension has this form.
    pub(super) fn floats(&self, form: Form) -> u64 {
        let (last, others) = self.split_last();
        others.iter().product::<u64>() * form.floats(last)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shape, D::Error> {
        deserializer.deserialize_any(ShapeVisitor).map(Shape)
    }
}

struct ShapeVisitor;

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Vec<u64>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a length or an array of lengths")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Vec<u64>, E> {
        Value::Number(number).count().map(|length| vec![length]).map_err(|error| E::custom(error.message()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut lengths: A) -> Result<Vec<u64>, A::Error> {
        std::iter::from_fn(|| lengths.next_element().transpose()).collect()
    }
}
