//! Reading a `Value` into a typed struct with serde. An error is "invalid-argument" and names the field.
//!
//! A field that is `undefined` or `null` counts as absent, as it does in JS's own options.

use super::{DType, HandleId, Slice, Value};
use crate::error;
use crate::error::{Error, Result};
use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Expected, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use std::fmt;
use std::rc::Rc;

/// serde's data model has no buffers, so one travels as a newtype of this name around its four numbers.
const BUFFER: &str = "DeviceBuffer";
/// A struct of this name is read from an object of arguments. An argument that is `undefined` still counts as given,
/// where an option would be passed over.
pub const NAMED_ARGUMENTS: &str = "named arguments";

impl de::Error for Error {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Error {
        error!(InvalidArgument, "{message}")
    }

    #[cold]
    fn invalid_type(given: Unexpected, expected: &dyn Expected) -> Error {
        let given = match given {
            Unexpected::Unit => Value::Nothing,
            Unexpected::Bool(flag) => Value::Bool(flag),
            Unexpected::Float(number) => Value::Number(number),
            Unexpected::Unsigned(number) => Value::Number(number as f64),
            Unexpected::Str(text) => Value::Text(text.into()),
            Unexpected::Seq => Value::Other("an array".into()),
            Unexpected::Map => Value::Other("an object".into()),
            Unexpected::NewtypeStruct => Value::Other("a DeviceBuffer".into()),
            other => Value::Other(other.to_string().into()),
        };
        given.mismatch(&expected.to_string())
    }

    #[cold]
    fn invalid_value(given: Unexpected, expected: &dyn Expected) -> Error {
        Error::invalid_type(given, expected)
    }

    #[cold]
    fn unknown_variant(given: &str, choices: &'static [&'static str]) -> Error {
        not_one_of(choices, &Value::Text(given.into()))
    }

    #[cold]
    fn unknown_field(name: &str, known: &'static [&'static str]) -> Error {
        error!(InvalidArgument, "unknown option \"{name:.100}\"; expected {}", known.join(", "))
    }

    #[cold]
    fn missing_field(name: &'static str) -> Error {
        error!(InvalidArgument, "{name}: expected a value, got nothing")
    }
}

fn not_one_of(choices: &[&str], given: &Value) -> Error {
    given.mismatch(&format!("\"{}\"", choices.join("\" or \"")))
}

impl<'de> Deserializer<'de> for &'de Value {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::Nothing => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Numbers(_) | Value::List(_) => self.deserialize_seq(visitor),
            Value::Record(_) => self.deserialize_map(visitor),
            Value::Buffer(_) => visitor.visit_newtype_struct(self),
            _ => Err(self.mismatch(&(&visitor as &dyn Expected).to_string())),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Value::Bool(flag) = self { visitor.visit_bool(*flag) } else { Err(self.mismatch("true or false")) }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.count()?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Value::Text(text) = self { visitor.visit_borrowed_str(text) } else { Err(self.mismatch("a string")) }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.is_nothing() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        match self {
            _ if name != BUFFER => visitor.visit_newtype_struct(self),
            Value::Buffer(Slice { handle, dtype, offset, length }) => {
                visitor.visit_seq(SeqDeserializer::new([handle.0, *dtype as u64, *offset, *length].into_iter()))
            }
            _ => Err(self.mismatch("a DeviceBuffer")),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::List(items) => visitor.visit_seq(Items::List(items)),
            Value::Numbers(numbers) => visitor.visit_seq(Items::Numbers(numbers)),
            _ => Err(self.mismatch("an array")),
        }
    }

    /// `Nothing` has no fields, so that options may be left out.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(FieldsOf { rest: self.fields()?, are_arguments: false })
    }

    fn deserialize_struct<V: Visitor<'de>>(self, name: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_map(FieldsOf { rest: self.fields()?, are_arguments: name == NAMED_ARGUMENTS })
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, choices: &[&str], visitor: V) -> Result<V::Value> {
        match self {
            Value::Text(text) => visitor.visit_enum(BorrowedStrDeserializer::new(text)),
            _ => Err(not_one_of(choices, self)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}

enum Items<'de> {
    List(&'de [Value]),
    Numbers(&'de [f64]),
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        match self {
            Items::List(items) => items.split_off_first().map(|item| seed.deserialize(item)),
            Items::Numbers(numbers) => numbers.split_off_first().map(|&number| seed.deserialize(Number(number))),
        }
        .transpose()
    }
}

/// One element of a flat array of numbers.
struct Number(f64);

impl<'de> Deserializer<'de> for Number {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.0)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(Value::Number(self.0).count()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}

struct FieldsOf<'de> {
    /// The fields that are still to be read.
    rest: &'de [(Rc<str>, Value)],
    are_arguments: bool,
}

impl<'de> MapAccess<'de> for FieldsOf<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        while let [(_, Value::Nothing), rest @ ..] = self.rest
            && !self.are_arguments
        {
            self.rest = rest;
        }
        self.rest.first().map(|(name, _)| seed.deserialize(BorrowedStrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let (name, value) = self.rest.split_off_first().expect("serde asks for a key before its value");
        seed.deserialize(value).map_err(|error| match self.are_arguments {
            true => error.within(format_args!("argument \"{name}\"")),
            false => error.within(name),
        })
    }
}

/// A call's arguments, which fill a struct's fields in order. Those that the call left out are `Nothing`.
pub struct Positional<'de>(pub &'de [Value]);

impl<'de> Deserializer<'de> for Positional<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(error!(Internal, "a call's arguments can only be read into a struct"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_seq(ArgumentsOf { names, values: self.0 })
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct ArgumentsOf<'de> {
    names: &'static [&'static str],
    values: &'de [Value],
}

impl<'de> SeqAccess<'de> for ArgumentsOf<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(name) = self.names.split_off_first() else { return Ok(None) };
        let value = self.values.split_off_first().unwrap_or(&Value::Nothing);
        seed.deserialize(value).map(Some).map_err(|error| error.within(name))
    }
}

impl<'de> Deserialize<'de> for Slice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Slice, D::Error> {
        deserializer.deserialize_newtype_struct(BUFFER, SliceVisitor)
    }
}

struct SliceVisitor;

impl<'de> Visitor<'de> for SliceVisitor {
    type Value = Slice;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a DeviceBuffer")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Slice, A::Error> {
        let mut next = || numbers.next_element::<u64>().map(Option::unwrap_or_default);
        Ok(Slice { handle: HandleId(next()?), dtype: DType::ALL[next()? as usize], offset: next()?, length: next()? })
    }
}
