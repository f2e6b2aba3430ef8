//! A buffer binding's type, as the runtime sees it, and reading its bytes back into values.

use super::pack::element_of;
use super::types::{Shape, Type};
use crate::data::{DType, Value};
use crate::error::{Error, Result};
use crate::fail;
use std::rc::Rc;

/// Each unpacked number or container takes tens of bytes of wasm memory, and running out would abort.
const MAX_UNPACKED_VALUES: u64 = 1 << 24;

#[derive(Clone)]
pub struct Layout {
    /// None for WGSL's `buffer`, whose bytes only function bodies give a type.
    ty: Option<Rc<Type>>,
    min_bytes: u64,
    /// It is a `buffer` with no size.
    is_unsized_buffer: bool,
    stride: u64,
    dtype: Option<DType>,
}

impl Layout {
    pub(super) fn new(ty: Rc<Type>) -> Layout {
        let stride = ty.runtime_array().map_or(0, |(_, array)| array.stride);
        let dtype = ty.kind.map(|kind| kind.dtype());
        Layout { min_bytes: ty.size, is_unsized_buffer: false, stride, dtype, ty: Some(ty) }
    }

    /// For `buffer<size>`. The size is 0 for a plain `buffer`.
    pub(super) fn untyped(size: u64) -> Layout {
        let min_bytes = if size == 0 { 4 } else { size };
        Layout { ty: None, min_bytes, is_unsized_buffer: size == 0, stride: 0, dtype: None }
    }

    /// A `buffer` with no size must hold each type that the code views it as.
    pub(super) fn make_room_for_view(&mut self, bytes: u64) {
        if self.is_unsized_buffer {
            self.min_bytes = self.min_bytes.max(bytes);
        }
    }

    pub fn is_typed(&self) -> bool {
        self.ty.is_some()
    }

    pub(crate) fn ty(&self) -> Result<&Rc<Type>> {
        let Some(ty) = &self.ty else {
            fail!(
                InvalidArgument,
                "a WGSL `buffer` has no type for plain values; it takes a DeviceBuffer of any dtype"
            );
        };
        Ok(ty)
    }

    /// WebGPU's minimum binding size: a runtime-sized array counts one element.
    pub fn min_bytes(&self) -> u64 {
        self.min_bytes
    }

    /// The same, unless only the browser knows it for certain, as it may see views of a `buffer` that Sluice cannot.
    pub fn exact_min_bytes(&self) -> Option<u64> {
        (!self.is_unsized_buffer).then_some(self.min_bytes)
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
        self.dtype.is_some() && self.ty.as_ref().is_some_and(|ty| !ty.has_padding)
    }

    /// A runtime-sized array takes as many whole elements as the bytes hold.
    pub fn unpack(&self, bytes: &[u8]) -> Result<Value> {
        self.check_unpackable(bytes.len() as u64)?;
        Ok(unpack(self.ty()?, bytes))
    }

    /// Refuses a number of bytes that is too small for a value, or that would unpack to too many.
    pub fn check_unpackable(&self, length: u64) -> Result<()> {
        let ty = self.ty()?;
        if length < self.min_bytes() {
            fail!(InvalidArgument, "expected at least {} bytes, got {length}", self.min_bytes());
        }
        let in_runtime_array = ty
            .runtime_array()
            .map_or(0, |(offset, array)| ((length - offset) / array.stride).saturating_mul(array.element.value_count));
        let values = ty.value_count.saturating_add(in_runtime_array);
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
        Shape::Scalar(kind) => Value::Number(element_of(kind.dtype(), bytes, 0)),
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
