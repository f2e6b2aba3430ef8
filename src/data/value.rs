//! What a caller passes: the JS data model, already read, so that no getter runs inside the runtime.

use super::{Bytes, DType, Slice, float};
use crate::collect::Collect;
use crate::error::{Error, Result};
use crate::{error, fail};
use std::any::Any;
use std::fmt;
use std::mem::ManuallyDrop;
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
    /// A built-in's plain value, already in its binding's layout.
    Packed(Vec<u8>),
    List(Vec<Value>),
    Record(Fields),
    Buffer(Slice),
    Foreign(Rc<Foreign>),
    /// Anything else, in words: "a function".
    Other(Rc<str>),
}

#[derive(Clone, Debug)]
pub struct HostArray {
    pub dtype: DType,
    pub bytes: Bytes,
}

impl HostArray {
    pub fn of_numbers(dtype: DType, numbers: &[f64]) -> HostArray {
        HostArray { dtype, bytes: Bytes::from(dtype.encode_all(numbers)) }
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        Ok(self.dtype.decode_all(&self.bytes.to_vec()?))
    }
}

/// One of the app's own WebGPU objects.
#[derive(Debug)]
pub struct Foreign {
    /// The WebGPU interface, such as "GPUTexture".
    pub class: Rc<str>,
    /// Its attributes under their WebGPU names, and an `id` that is the same each time the object is passed.
    pub attributes: Value,
    pub object: Rc<dyn Any>,
}

impl Foreign {
    pub fn id(&self) -> u64 {
        self.attributes.get("id").count().unwrap_or(0)
    }
}

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

impl Value {
    pub fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
        // Nothing is left to drop, and the work is in one function for every `N`.
        Value::take_record(&mut *ManuallyDrop::new(fields))
    }

    #[inline(never)]
    fn take_record(fields: &mut [(&str, Value)]) -> Value {
        Value::Record(fields.iter_mut().map(|(name, value)| (Rc::from(*name), std::mem::take(value))).collect())
    }

    /// A struct of 4-byte members, padded as one with a `vec4` would be.
    pub fn packed(words: &[u32]) -> Value {
        let (bytes, size) = (bytemuck::cast_slice(words), words.len().next_multiple_of(4) * 4);
        let mut packed = Vec::with_capacity(size);
        packed.extend_from_slice(bytes);
        packed.extend_from_slice(&[0; 12][..size - bytes.len()]);
        Value::Packed(packed)
    }

    pub fn texts(texts: &[Rc<str>]) -> Value {
        Value::List(texts.iter().cloned().map(Value::Text).collect_vec())
    }

    /// A record's field. Whatever is absent is `Nothing`.
    pub fn get(&self, name: &str) -> &Value {
        let fields = if let Value::Record(fields) = self { &fields[..] } else { &[] };
        for (key, value) in fields {
            if key.len() == name.len() && &**key == name {
                return value;
            }
        }
        &Value::Nothing
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Nothing)
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Other(words) if &**words == "a function")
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

    /// A count, or `Infinity` for none.
    pub fn ceiling(&self) -> Result<u64> {
        match *self {
            Value::Number(n) if n > MAX_SAFE_INTEGER => Ok(u64::MAX),
            _ => self.count(),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        if let Value::Bool(flag) = self { Ok(*flag) } else { Err(self.mismatch("true or false")) }
    }

    pub fn text(&self) -> Result<&str> {
        if let Value::Text(text) = self { Ok(text) } else { Err(self.mismatch("a string")) }
    }

    /// The place of this string among `choices`.
    pub fn one_of(&self, choices: &[&str]) -> Result<usize> {
        let place = choices.iter().position(|choice| self.text().is_ok_and(|text| text == *choice));
        place.ok_or_else(|| self.mismatch(&format!("\"{}\"", choices.join("\" or \""))))
    }

    pub fn dtype(&self) -> Result<DType> {
        self.one_of(&DType::ALL.map(DType::name)).map(|place| DType::ALL[place])
    }

    pub fn buffer(&self) -> Result<Slice> {
        if let Value::Buffer(slice) = self { Ok(*slice) } else { Err(self.mismatch("a DeviceBuffer")) }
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

    /// Refuses a field that is not in `known`, so that a misspelt option is never ignored.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.fields()?.iter().find(|(name, value)| !known.contains(&&**name) && !value.is_nothing()) {
            Some((name, _)) => fail!(InvalidArgument, "unknown option \"{name}\"; expected {}", known.join(", ")),
            None => Ok(()),
        }
    }

    /// Reads a field with one of the accessors above, and names it in an error.
    pub fn required<'a, T>(&'a self, name: &str, read: fn(&'a Value) -> Result<T>) -> Result<T> {
        read(self.get(name)).map_err(|error| error.within(format_args!("{name}")))
    }

    /// The place of a field's string among `choices`. The first is the default.
    pub fn choice(&self, name: &str, choices: &[&str]) -> Result<usize> {
        match self.get(name) {
            Value::Nothing => Ok(0),
            given => given.one_of(choices).map_err(|error| error.within(format_args!("{name}"))),
        }
    }

    pub fn optional<'a, T>(&'a self, name: &str, read: fn(&'a Value) -> Result<T>) -> Result<Option<T>> {
        if self.get(name).is_nothing() { Ok(None) } else { self.required(name, read).map(Some) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Nothing => f.write_str("nothing"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::Number(number) => f.write_str(&float::to_text(*number)),
            Value::Text(text) => write!(f, "the string \"{text:.40}\""),
            Value::Numbers(numbers) => write!(f, "an array of {} numbers", numbers.len()),
            Value::Array(array) => write!(f, "an array of {} numbers", array.bytes.byte_length() / array.dtype.size()),
            Value::Packed(_) => f.write_str("packed bytes"),
            Value::List(items) => write!(f, "an array of {} items", items.len()),
            Value::Record(_) => f.write_str("an object"),
            Value::Buffer(slice) => write!(f, "a buffer of {} {}", slice.length, slice.dtype.name()),
            Value::Foreign(foreign) => write!(f, "a {}", foreign.class),
            Value::Other(words) => f.write_str(words),
        }
    }
}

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
    u64 => |n: u64| Value::Number(n as f64),
    &str => |text: &str| Value::Text(text.into()),
    [u32; 3] => |counts: [u32; 3]| Value::Numbers(counts.map(f64::from).to_vec()),
    Slice => Value::Buffer,
    Vec<Value> => Value::List,
}
