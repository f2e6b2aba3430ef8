//! Plain values to bytes, by WGSL's layout rules.

use super::layout::Layout;
use super::types::{Sequence, Shape, Struct, Type};
use crate::data::{Bytes, DType, Value};
use crate::error::{Error, Result};
use crate::{error, fail};
use std::fmt;

/// WebGPU's default `maxBufferSize`.
const MAX_PACKED_BYTES: u64 = 256 << 20;
/// Above this, a value's shape is checked before memory is taken for it.
const SMALL_BYTES: u64 = 64 << 10;

impl Layout {
    /// Appends at least `min_bytes`, with padding zeroed. On an error `out` is as it was.
    pub fn pack(&self, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        let ty = self.ty()?;
        let size = Layout::packed_size(ty, value);
        if size > SMALL_BYTES {
            Packer { out: &mut [] }.value(ty, value, 0, &Path::Root)?;
        }
        if size > MAX_PACKED_BYTES || out.try_reserve(size as usize).is_err() {
            return Err(Error::limit("the packed size in bytes", size, "on plain values", MAX_PACKED_BYTES));
        }
        let start = out.len();
        out.resize(start + size as usize, 0);
        Packer { out: &mut out[start..] }.value(ty, value, 0, &Path::Root).inspect_err(|_| out.truncate(start))
    }

    /// The bytes of a typed array that is a whole value of this layout as it is.
    pub fn as_packed<'a>(&self, value: &'a Value) -> Option<&'a Bytes> {
        let Value::Array(array) = value else { return None };
        let extra = array.bytes.byte_length().checked_sub(self.min_bytes())?;
        let fits = self.is_dense() && self.dtype() == Some(array.dtype) && extra.is_multiple_of(self.stride());
        fits.then_some(&array.bytes)
    }

    /// Not rounded up to the struct's alignment, which could add to `arrayLength`.
    fn packed_size(ty: &Type, value: &Value) -> u64 {
        let Some((offset, array)) = ty.runtime_array() else { return ty.size };
        let elements = match &ty.shape {
            Shape::Struct(structure) => structure.members.last().map_or(value, |last| value.get(&last.name)),
            _ => value,
        };
        let count = arrangement(array, elements).map_or(0, |(count, _)| count);
        ty.size.max(count.saturating_mul(array.stride).saturating_add(offset))
    }
}

/// Where in the value the packer is. It lives on the stack, and becomes text only in an error.
enum Path<'a> {
    Root,
    Member(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, u64),
}

impl Path<'_> {
    #[cold]
    fn blame(&self, error: Error) -> Error {
        if let Path::Root = self { error } else { error.within(format_args!("{self}")) }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Path::Root => Ok(()),
            Path::Member(Path::Root, name) => f.write_str(name),
            Path::Member(parent, name) => write!(f, "{parent}.{name}"),
            Path::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// How many numbers make up the type, unless it holds a struct.
pub fn flat_count(ty: &Type) -> Option<u64> {
    match &ty.shape {
        Shape::Scalar(_) => Some(1),
        Shape::Sequence(sequence) => Some(sequence.count? * flat_count(&sequence.element)?),
        Shape::Struct(_) => None,
    }
}

/// How many elements `value` holds, and whether as one flat run of numbers. None if it does not suit.
fn arrangement(sequence: &Sequence, value: &Value) -> Option<(u64, bool)> {
    let (length, is_flat) = match value {
        Value::Numbers(numbers) => (numbers.len() as u64, true),
        Value::Array(array) => (array.bytes.byte_length() / array.dtype.size(), true),
        Value::List(items) => (items.len() as u64, matches!(items[..], [Value::Number(_) | Value::Bool(_), ..])),
        _ => return None,
    };
    let per_element = if is_flat { flat_count(&sequence.element)? } else { 1 };
    let count = sequence.count.unwrap_or((length / per_element).max(1));
    (count * per_element == length).then_some((count, is_flat))
}

#[cold]
fn wrong_length(sequence: &Sequence, value: &Value) -> Error {
    let expected = match (sequence.count, flat_count(&sequence.element)) {
        (Some(count), Some(1)) => format!("{count} numbers"),
        (Some(count), Some(each)) => format!("{count} arrays of {each} numbers, or {} numbers", count * each),
        (Some(count), None) => format!("an array of {count} elements"),
        (None, Some(1)) => "an array of at least one number".into(),
        (None, Some(each)) => format!("at least one array of {each} numbers, or a multiple of {each} numbers"),
        (None, None) => "an array of at least one element".into(),
    };
    value.mismatch(&expected)
}

struct Packer<'a> {
    /// Empty when only checking.
    out: &'a mut [u8],
}

impl Packer<'_> {
    fn value(&mut self, ty: &Type, value: &Value, offset: u64, path: &Path) -> Result<()> {
        match &ty.shape {
            Shape::Scalar(kind) => self.scalar(kind.dtype(), value, offset).map_err(|error| path.blame(error)),
            Shape::Sequence(sequence) => self.sequence(sequence, value, offset, path),
            Shape::Struct(structure) => self.structure(structure, value, offset, path),
        }
    }

    fn scalar(&mut self, dtype: DType, value: &Value, offset: u64) -> Result<()> {
        let number = match *value {
            Value::Bool(flag) if !dtype.is_float() => flag.into(),
            _ => value.number()?,
        };
        let (bits, fits) = match dtype {
            DType::U32 => (number as u32, f64::from(number as u32) == number),
            DType::I32 => (number as i32 as u32, f64::from(number as i32) == number),
            _ => (dtype.encode(number), dtype.decode(dtype.encode(number)).is_finite() || !number.is_finite()),
        };
        if !fits {
            let what = if dtype.is_float() { "a number" } else { "an integer" };
            fail!(InvalidArgument, "expected {what} that fits in {}, got {}", dtype.name(), Value::Number(number));
        }
        let size = dtype.size() as usize;
        if let Some(place) = self.out.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size)) {
            place.copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        Ok(())
    }

    fn sequence(&mut self, sequence: &Sequence, value: &Value, offset: u64, path: &Path) -> Result<()> {
        let (count, is_flat) = arrangement(sequence, value).ok_or_else(|| path.blame(wrong_length(sequence, value)))?;
        if !is_flat {
            for (index, item) in (0..).zip(value.list()?) {
                let offset = offset.saturating_add(sequence.stride.saturating_mul(index));
                self.value(&sequence.element, item, offset, &Path::Index(path, index))?;
            }
            return Ok(());
        }
        if self.out.is_empty() {
            return Ok(());
        }
        let bytes = if let Value::Array(array) = value { array.bytes.to_vec()? } else { Vec::new() };
        let mut next = 0;
        self.flat(sequence, count, offset, &mut |packer, dtype, offset| {
            let index = next;
            next += 1;
            let item = match value {
                Value::List(items) => &items[index],
                Value::Numbers(numbers) => &Value::Number(numbers[index]),
                // One at a time, because all of them as f64 could take eight times the memory.
                Value::Array(array) => &Value::Number(element_of(array.dtype, &bytes, index)),
                _ => value,
            };
            packer.scalar(dtype, item, offset).map_err(|error| Path::Index(path, index as u64).blame(error))
        })
    }

    /// Calls `visit` with the type and offset of each scalar, in order.
    fn flat(&mut self, sequence: &Sequence, count: u64, offset: u64, visit: &mut Visitor) -> Result<()> {
        for index in 0..count {
            let offset = offset.saturating_add(index * sequence.stride);
            match &sequence.element.shape {
                Shape::Scalar(kind) => visit(self, kind.dtype(), offset)?,
                Shape::Sequence(inner) => self.flat(inner, inner.count.unwrap_or(0), offset, visit)?,
                Shape::Struct(_) => {}
            }
        }
        Ok(())
    }

    fn structure(&mut self, structure: &Struct, value: &Value, offset: u64, path: &Path) -> Result<()> {
        let Value::Record(fields) = value else { return Err(path.blame(value.mismatch("an object"))) };
        let members = &structure.members;
        let mut given = 0;
        for (name, field) in fields.iter().filter(|(_, field)| !field.is_nothing()) {
            // Fields usually come in the members' order, which saves the hashing.
            let in_order = members.get(given).filter(|member| member.name == *name);
            let Some(member) = in_order.or_else(|| members.get(structure.position(name)?)) else {
                let known: Vec<&str> = members.iter().map(|member| &*member.name).collect();
                let known = known.join(", ");
                return Err(path.blame(error!(InvalidArgument, "unknown member \"{name}\"; expected {known:.1000}")));
            };
            self.value(&member.ty, field, offset.saturating_add(member.offset), &Path::Member(path, name))?;
            given += 1;
        }
        if given == members.len() { Ok(()) } else { Err(path.blame(missing_member(structure, fields))) }
    }
}

type Visitor<'a> = dyn FnMut(&mut Packer, DType, u64) -> Result<()> + 'a;

pub(super) fn element_of(dtype: DType, bytes: &[u8], index: usize) -> f64 {
    let size = dtype.size() as usize;
    let element = bytes.get(index * size..(index + 1) * size).unwrap_or_default();
    dtype.decode(element.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte)))
}

#[cold]
fn missing_member(structure: &Struct, fields: &[(std::rc::Rc<str>, Value)]) -> Error {
    let mut is_given = vec![false; structure.members.len()];
    for (name, field) in fields {
        if let Some(position) = structure.position(name) {
            is_given[position] |= !field.is_nothing();
        }
    }
    match structure.members.iter().zip(is_given).find(|(_, is_given)| !is_given) {
        Some((member, _)) => error!(InvalidArgument, "the member \"{}\" is missing", member.name),
        None => error!(InvalidArgument, "a member is given twice"),
    }
}
