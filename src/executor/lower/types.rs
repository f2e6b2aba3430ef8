//! naga's types as Sluice's. Only buffers have WGSL's layout, which they take from the packer. In every other type
//! each scalar takes four bytes with nothing between, so an offset divided by four is a place among a value's scalars.

use super::Lowering;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Class, Kind, MAX_NESTING, Shape, StructBuilder, Type, too_deep};
use naga::{ArraySize, Handle, ScalarKind, TypeInner};
use std::rc::Rc;

/// The most in all of a kernel's variables and expressions together, since each scalar takes memory here.
const MAX_SCALARS: u64 = 1 << 23;

/// Only for a scalar, a vector or a matrix.
pub fn kind_of(ty: &Type) -> Kind {
    ty.kind.unwrap_or(Kind::U32)
}

pub fn is_matrix(ty: &Type) -> bool {
    ty.depth == 2
}

/// The offset of a member, or of an element.
pub fn offset_of_part(ty: &Type, index: u32) -> u32 {
    match &ty.shape {
        Shape::Struct(structure) => structure.members[index as usize].offset as u32,
        _ => ty.as_sequence().map_or(0, |sequence| (sequence.stride as u32).wrapping_mul(index)),
    }
}

pub fn kind_of_scalar(scalar: naga::Scalar) -> Result<Kind> {
    Ok(match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Kind::Bool,
        // The shorter one is the exponent that naga gives `frexp` of an f16.
        (ScalarKind::Sint, 2 | 4) => Kind::I32,
        (ScalarKind::Uint, 4) => Kind::U32,
        (ScalarKind::Float, 4) => Kind::F32,
        (ScalarKind::Float, 2) => Kind::F16,
        _ => fail!(Unsupported, "the CPU backend has no scalars of {} bytes", scalar.width),
    })
}

fn scalar_type(scalar: naga::Scalar) -> Result<Rc<Type>> {
    Ok(Type::scalar_of_size(kind_of_scalar(scalar)?, 4))
}

fn row_of(element: Rc<Type>, count: u32) -> Result<Rc<Type>> {
    Type::sequence(Class::Array, element, Some(count.into()))
}

impl Lowering<'_> {
    pub(super) fn ty(&mut self, handle: Handle<naga::Type>) -> Result<Rc<Type>> {
        self.nested_type(handle, 0)
    }

    pub(super) fn unnamed_type(&mut self, inner: &TypeInner) -> Result<Rc<Type>> {
        self.convert(inner, 0)
    }

    fn nested_type(&mut self, handle: Handle<naga::Type>, depth: usize) -> Result<Rc<Type>> {
        let types = &self.source.module.types;
        self.types.resize(types.len(), None);
        if let Some(known) = &self.types[handle.index()] {
            return Ok(known.clone());
        }
        let ty = self.convert(&types[handle].inner, depth)?;
        Ok(self.types[handle.index()].insert(ty).clone())
    }

    fn convert(&mut self, inner: &TypeInner, depth: usize) -> Result<Rc<Type>> {
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => scalar_type(scalar),
            TypeInner::Vector { size, scalar } => row_of(scalar_type(scalar)?, size.into()),
            TypeInner::Matrix { columns, rows, scalar } => {
                row_of(row_of(scalar_type(scalar)?, rows.into())?, columns.into())
            }
            TypeInner::Array { base, size, .. } => {
                let count = match size {
                    ArraySize::Constant(count) => Some(count.get()),
                    ArraySize::Pending(size) => self.override_value(size)?.number(),
                    ArraySize::Dynamic => None,
                };
                let Some(count @ 1..) = count else { fail!(Compile, "this array's length must be at least 1") };
                row_of(self.nested_type(base, depth + 1)?, count)
            }
            TypeInner::Struct { ref members, .. } => {
                let mut structure = StructBuilder::default();
                for member in members {
                    let ty = self.nested_type(member.ty, depth + 1)?;
                    structure.add(member.name.as_deref().unwrap_or_default(), ty, None, None)?;
                }
                structure.finish()
            }
            _ => fail!(Unsupported, "the CPU backend has no values of this type"),
        }
    }

    /// How many scalars a value of the type has. It also spends them, so ask this before taking memory for them.
    pub(super) fn count_scalars(&mut self, ty: &Type) -> Result<u32> {
        self.spend_scalars(ty.size / 4)?;
        Ok((ty.size / 4) as u32)
    }

    /// Counts scalars against the limit for the whole kernel.
    pub(super) fn spend_scalars(&mut self, count: u64) -> Result<()> {
        self.scalars_spent += count;
        if self.scalars_spent > MAX_SCALARS {
            fail!(Limit, "on the CPU backend, a kernel's variables and values have at most {MAX_SCALARS} scalars");
        }
        Ok(())
    }
}
