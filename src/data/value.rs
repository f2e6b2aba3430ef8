//! The JS data model, already read, so that no getter of the app's runs inside the runtime.
//!
//! `js/` turns a `Value` into typed arguments at once. Only the packer keeps to it, because a WGSL type is not known
//! until the program runs.

use super::fields::MAX_SAFE_INTEGER;
use super::{AppBuffer, AppTexture, HostArray, Slice};
use crate::error;
use crate::error::{Error, Result};
use serde::{Serialize, Serializer};
use std::fmt;
use std::rc::Rc;

pub type Fields = Vec<(Rc<str>, Value)>;

#[derive(Clone, Debug, Default)]
pub enum Value {
    /// `undefined` or `null`.
    #[default]
    Nothing,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    /// A flat array of numbers, or a small typed array.
    Numbers(Vec<f64>),
    /// A large typed array, left where it is.
    Array(HostArray),
    List(Vec<Value>),
    Record(Fields),
    Buffer(Slice),
    /// The slice of all its texels.
    DeviceTexture(Slice),
    AppBuffer(Rc<AppBuffer>),
    AppTexture(Rc<AppTexture>),
    /// Anything else, in words: "a function".
    Other(Rc<str>),
}

impl Value {
    /// For tests.
    pub fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
        Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A record's field. Whatever is absent is `Nothing`.
    pub fn get(&self, name: &str) -> &Value {
        let fields = if let Value::Record(fields) = self { &fields[..] } else { &[] };
        fields.iter().find(|(key, _)| **key == *name).map_or(&Value::Nothing, |(_, value)| value)
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Nothing)
    }

    /// An "invalid-argument" error that says what came and what was expected.
    #[cold]
    pub fn mismatch(&self, expected: &str) -> Error {
        error!(InvalidArgument, "expected {expected}, got {self}")
    }

    pub fn number(&self) -> Result<f64> {
        if let Value::Number(number) = self { Ok(*number) } else { Err(self.mismatch("a number")) }
    }

    /// A length, a size or an index.
    pub fn count(&self) -> Result<u64> {
        match *self {
            Value::Number(n) if (0.0..=MAX_SAFE_INTEGER).contains(&n) && n.trunc() == n => Ok(n as u64),
            _ => Err(self.mismatch("a non-negative integer")),
        }
    }

    /// The slice of a buffer or a texture, for the calls that take either.
    pub fn slice(&self) -> Result<Slice> {
        match self {
            Value::Buffer(slice) | Value::DeviceTexture(slice) => Ok(*slice),
            _ => Err(self.mismatch("a DeviceBuffer or a DeviceTexture")),
        }
    }

    pub fn list(&self) -> Result<&[Value]> {
        match self {
            Value::List(items) => Ok(items),
            Value::Numbers(numbers) if numbers.is_empty() => Ok(&[]),
            _ => Err(self.mismatch("an array")),
        }
    }

    /// A record's fields. `Nothing` has none, so that options may be left out.
    pub fn fields(&self) -> Result<&[(Rc<str>, Value)]> {
        match self {
            Value::Record(fields) => Ok(fields),
            Value::Nothing => Ok(&[]),
            _ => Err(self.mismatch("an object")),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Nothing => f.write_str("nothing"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::Number(f64::INFINITY) => f.write_str("Infinity"),
            Value::Number(f64::NEG_INFINITY) => f.write_str("-Infinity"),
            Value::Number(number) if *number == 0.0 || (1e-6..1e21).contains(&number.abs()) => write!(f, "{number}"),
            Value::Number(number) => write!(f, "{number:e}"),
            Value::Text(text) => write!(f, "the string \"{text:.40}\""),
            Value::Numbers(numbers) => write!(f, "an array of {} numbers", numbers.len()),
            Value::Array(array) => write!(f, "an array of {} numbers", array.bytes.byte_length() / array.dtype.size()),
            Value::List(items) => write!(f, "an array of {} items", items.len()),
            Value::Record(_) => f.write_str("an object"),
            Value::Buffer(slice) => slice.fmt(f),
            Value::DeviceTexture(_) => f.write_str("a DeviceTexture"),
            Value::AppBuffer(_) => f.write_str("a GPUBuffer"),
            Value::AppTexture(texture) => texture.fmt(f),
            Value::Other(words) => f.write_str(words),
        }
    }
}

/// For what `unpack` gives, which is only numbers, arrays and objects.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Number(number) => serializer.serialize_f64(*number),
            Value::Numbers(numbers) => serializer.collect_seq(numbers),
            Value::List(items) => serializer.collect_seq(items),
            Value::Record(fields) => serializer.collect_map(fields.iter().map(|(name, field)| (name, field))),
            _ => serializer.serialize_unit(),
        }
    }
}

/// Shorthand for tests. The app's values come from `js/decode.rs`.
macro_rules! value_from {
    ($($source:ty => $convert:expr),* $(,)?) => {
        $(impl From<$source> for Value {
            fn from(source: $source) -> Value {
                $convert(source)
            }
        })*
    };
}

value_from! {
    bool => Value::Bool,
    f64 => Value::Number,
    u32 => |n: u32| Value::Number(n.into()),
    &str => |text: &str| Value::Text(text.into()),
    Vec<Value> => Value::List,
}
