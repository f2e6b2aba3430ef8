//! The named arguments of a snippet, and how they are read from the app's object.

use super::PerArgument;
use crate::data::{DType, NAMED_ARGUMENTS, Slice};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::marker::PhantomData;

/// In the order in which the app gave them.
#[derive(Default)]
pub struct Arguments<'a>(pub PerArgument<(&'a str, Given)>);

#[derive(Clone, Copy)]
pub enum Given {
    /// The name stands for the element at `i`.
    Elements(Slice),
    Array(Slice),
    Atomics(Slice),
    Numbers(Numbers),
    Bool(bool),
    /// Not the app's, but one that the built-in's kernel sets itself.
    Variable(DType),
}

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub struct Numbers {
    /// f32, i32 or u32.
    pub dtype: DType,
    pub width: u8,
    pub bits: [u32; 4],
}

impl Numbers {
    pub const fn scalar(dtype: DType, bits: u32) -> Numbers {
        Numbers { dtype, width: 1, bits: [bits, 0, 0, 0] }
    }
}

impl Given {
    pub fn buffer(&self) -> Option<Slice> {
        match *self {
            Given::Elements(slice) | Given::Array(slice) | Given::Atomics(slice) => Some(slice),
            Given::Numbers(_) | Given::Bool(_) | Given::Variable(_) => None,
        }
    }

    /// How many words of the kernel's uniform it takes.
    pub fn words(&self) -> usize {
        if let Given::Numbers(numbers) = self { numbers.width.into() } else { 1 }
    }
}

impl Arguments<'_> {
    /// Each buffer that is taken element by element, with its place and its name.
    pub fn elements(&self) -> impl Iterator<Item = (usize, &str, Slice)> {
        self.0.iter().enumerate().filter_map(|(place, (name, given))| match given {
            Given::Elements(slice) => Some((place, *name, *slice)),
            _ => None,
        })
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
        f.write_str(
            "a DeviceBuffer, { array: buffer }, { atomic: buffer }, a boolean, a number or an array of 2 to 4, or \
             those as { u32: n }, { i32: n } or { f32: n }",
        )
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, buffer: D) -> Result<Given, D::Error> {
        Slice::deserialize(buffer).map(Given::Elements)
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Given, E> {
        Ok(Given::Bool(flag))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Given, E> {
        NumbersOf(DType::F32).visit_f64(number)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Given, A::Error> {
        NumbersOf(DType::F32).visit_seq(numbers)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Given, A::Error> {
        let given = match fields.next_key()? {
            Some("f32") => fields.next_value_seed(NumbersOf(DType::F32))?,
            Some("i32") => fields.next_value_seed(NumbersOf(DType::I32))?,
            Some("u32") => fields.next_value_seed(NumbersOf(DType::U32))?,
            Some("array") => Given::Array(fields.next_value()?),
            Some("atomic") => Given::Atomics(fields.next_value()?),
            _ => return Err(Error::invalid_type(Unexpected::Map, &self)),
        };
        match given {
            _ if fields.next_key::<IgnoredAny>()?.is_some() => Err(Error::invalid_type(Unexpected::Map, &self)),
            Given::Array(slice) if slice.dtype.size() != 4 => {
                Err(Error::custom(format_args!("array: expected a buffer of f32, i32 or u32, got {slice}")))
            }
            Given::Atomics(slice) if !matches!(slice.dtype, DType::I32 | DType::U32) => {
                Err(Error::custom(format_args!("atomic: expected a buffer of i32 or u32, got {slice}")))
            }
            _ => Ok(given),
        }
    }
}

/// Reads a number, or an array of them, as this dtype.
#[derive(Clone, Copy)]
struct NumbersOf(DType);

impl NumbersOf {
    fn bits<E: Error>(self, number: f64) -> Result<u32, E> {
        let (NumbersOf(dtype), bits) = (self, self.0.encode(number));
        if dtype != DType::F32 && dtype.decode(bits) != number {
            let expected = format!("an integer that fits {}", dtype.name());
            return Err(Error::invalid_value(Unexpected::Float(number), &expected.as_str()));
        }
        Ok(bits)
    }
}

impl<'de> DeserializeSeed<'de> for NumbersOf {
    type Value = Given;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Given, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NumbersOf {
    type Value = Given;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or an array of 2 to 4")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Given, E> {
        Ok(Given::Numbers(Numbers::scalar(self.0, self.bits(number)?)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Given, A::Error> {
        let mut vector = Numbers { dtype: self.0, width: 0, bits: [0; 4] };
        while let Some(number) = items.next_element()? {
            let Some(bits) = vector.bits.get_mut(usize::from(vector.width)) else {
                return Err(Error::invalid_value(Unexpected::Other("more than 4"), &self));
            };
            *bits = self.bits(number)?;
            vector.width += 1;
        }
        match vector.width {
            0 | 1 => Err(Error::invalid_value(Unexpected::Other("an array of fewer than 2"), &self)),
            _ => Ok(Given::Numbers(vector)),
        }
    }
}
