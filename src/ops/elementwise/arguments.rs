//! The named arguments of `elementwise`, and how they are read from the app's object.

use super::PerArgument;
use crate::data::{DType, NAMED_ARGUMENTS, Slice};
use serde::de::{Error, IgnoredAny, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::marker::PhantomData;

/// In the order in which the app gave them.
pub struct Arguments<'a>(pub PerArgument<(&'a str, Given)>);

#[derive(Clone, Copy)]
pub enum Given {
    Buffer(Slice),
    Number(Number),
    Bool(bool),
}

#[derive(Clone, Copy)]
pub struct Number {
    /// f32, i32 or u32.
    pub dtype: DType,
    pub bits: u32,
}

impl Given {
    pub fn buffer(&self) -> Option<Slice> {
        if let Given::Buffer(slice) = self { Some(*slice) } else { None }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Arguments<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(NAMED_ARGUMENTS, &[], ArgumentsVisitor(PhantomData))
    }
}

struct ArgumentsVisitor<'a>(PhantomData<&'a str>);

impl<'de: 'a, 'a> Visitor<'de> for ArgumentsVisitor<'a> {
    type Value = Arguments<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Arguments<'a>, A::Error> {
        let mut arguments = PerArgument::new();
        while let Some(argument) = fields.next_entry()? {
            arguments.push(argument);
        }
        Ok(Arguments(arguments))
    }
}

impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Given, D::Error> {
        deserializer.deserialize_any(GivenVisitor)
    }
}

struct GivenVisitor;

impl<'de> Visitor<'de> for GivenVisitor {
    type Value = Given;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a DeviceBuffer, a number, a boolean, { u32: n }, { i32: n } or { f32: n }")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, buffer: D) -> Result<Given, D::Error> {
        Slice::deserialize(buffer).map(Given::Buffer)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Given, E> {
        Ok(Given::Bool(flag))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Given, E> {
        Ok(Given::Number(Number { dtype: DType::F32, bits: DType::F32.encode(number) }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Given, A::Error> {
        let dtype = match fields.next_key()? {
            Some("f32") => DType::F32,
            Some("i32") => DType::I32,
            Some("u32") => DType::U32,
            _ => return Err(Error::invalid_type(Unexpected::Map, &self)),
        };
        let number: f64 = fields.next_value()?;
        if fields.next_key::<IgnoredAny>()?.is_some() {
            return Err(Error::invalid_type(Unexpected::Map, &self));
        }
        let bits = dtype.encode(number);
        if dtype != DType::F32 && dtype.decode(bits) != number {
            let expected = format!("an integer that fits {}", dtype.name());
            return Err(Error::invalid_value(Unexpected::Float(number), &expected.as_str()));
        }
        Ok(Given::Number(Number { dtype, bits }))
    }
}
