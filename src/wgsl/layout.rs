//! A buffer binding's type, as the runtime sees it, and reading its bytes back into values.

use super::types::{Shape, Type};
use crate::data::{DType, Value};
use crate::error::{Error, Result};
use crate::fail;
use std::rc::Rc;

/// Each unpacked number or container takes tens of bytes of wasm memory, and running out would abort.
const MAX_UNPACKED_VALUES: u64 = 1 << 24;

#[derive(Clone)]
pub struct Layout {
    pub(super) ty: Rc<Type>,
    stride: u64,
    dtype: Option<DType>,
}

impl Layout {
    pub(super) fn new(ty: Rc<Type>) -> Layout {
        let stride = ty.runtime_array().map_or(0, |(_, array)| array.stride);
        Layout { stride, dtype: ty.kind.map(|kind| kind.dtype()), ty }
    }

    /// WebGPU's minimum binding size: a runtime-sized array counts one element.
    pub fn min_bytes(&self) -> u64 {
        self.ty.size
    }

    /// Of the runtime-sized array, or 0.
    pub fn stride(&self) -> u64 {
        self.stride
    }

    /// The type of all its scalars, where they have one.
    pub fn dtype(&self) -> Option<DType> {
        self.dtype
    }

    /// Whether a typed array of `dtype` is already packed.
    pub fn is_dense(&self) -> bool {
        self.dtype.is_some() && !self.ty.has_padding
    }

    /// A runtime-sized array takes as many whole elements as the bytes hold.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Value> {
        self.check_unpackable(bytes.len() as u64)?;
        Ok(unpack(&self.ty, bytes))
    }

    /// Refuses a number of bytes that is too small for a value, or that would unpack to too many.
    pub fn check_unpackable(&self, length: u64) -> Result<()> {
        if length < self.min_bytes() {
            fail!(InvalidArgument, "expected at least {} bytes, got {length}", self.min_bytes());
        }
        let in_runtime_array = self
            .ty
            .runtime_array()
            .map_or(0, |(offset, array)| ((length - offset) / array.stride).saturating_mul(array.element.value_count));
        let values = self.ty.value_count.saturating_add(in_runtime_array);
        if values > MAX_UNPACKED_VALUES {
            return Err(Error::limit("the number of values to unpack", values, "for one call", MAX_UNPACKED_VALUES));
        }
        Ok(())
    }
}

/// Not derived: types share subtrees, and printing them all could take exponential time.
impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes, stride {}", self.min_bytes(), self.stride)
    }
}

/// `bytes` start at the value and are at least its size.
fn unpack(ty: &Type, bytes: &[u8]) -> Value {
    match &ty.shape {
        Shape::Scalar(kind) => {
            let bits = bytes[..ty.size as usize].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            Value::Number(kind.dtype().decode(bits))
        }
        Shape::Sequence(sequence) => {
            let bytes = if sequence.count.is_some() { &bytes[..ty.size as usize] } else { bytes };
            match sequence.element.shape {
                Shape::Scalar(kind) => Value::Numbers(kind.dtype().decode_all(bytes)),
                _ => Value::List(
                    bytes
                        .chunks_exact(sequence.stride as usize)
                        .map(|bytes| unpack(&sequence.element, bytes))
                        .collect(),
                ),
            }
        }
        Shape::Struct(structure) => {
            let members = structure.members.iter();
            Value::Record(
                members
                    .map(|member| (member.name.clone(), unpack(&member.ty, &bytes[member.offset as usize..])))
                    .collect(),
            )
        }
    }
}
