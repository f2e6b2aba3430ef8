//! Pointers, and the accesses through them. A pointer only gathers its indices: they are checked by each access.

use super::code::{Data, Operand, Operands};
use super::function::FunctionLowering;
use super::types::offset_of_part;
use crate::error::Result;
use crate::executor::program::{Access, Action, Formula, Home, Length, Path, Step, StoredScalar};
use crate::fail;
use crate::wgsl::{Class, Kind, Shape, Type};
use std::rc::Rc;

#[derive(Clone)]
pub struct Pointer {
    pub path: Path,
    /// One for each of the path's steps.
    pub indices: Operands,
    /// What it points at, as that lies in its variable.
    pub ty: Rc<Type>,
}

impl Pointer {
    pub fn to(variable: usize, ty: Rc<Type>) -> Pointer {
        Pointer { path: Path { variable, offset: 0, steps: Default::default() }, indices: Operands::new(), ty }
    }

    fn step(&self, is_signed: bool) -> Result<(Step, Rc<Type>)> {
        let Some(sequence) = self.ty.as_sequence() else { fail!(Compile, "this cannot be indexed") };
        let length = sequence.count.map_or(Length::Rest(self.path.offset), |count| Length::Fixed(count as u32));
        Ok((Step { stride: sequence.stride as u32, length, is_signed }, sequence.element.clone()))
    }
}

impl FunctionLowering<'_, '_> {
    pub fn pointer_to_part(&self, mut pointer: Pointer, index: Operand, is_signed: bool) -> Result<Pointer> {
        // A fault names the first index into memory that threads share, so that one is kept even where it is known.
        let is_shared = !matches!(self.shared.program.variables[pointer.path.variable].home, Home::Thread(_));
        let is_array = pointer.ty.as_sequence().is_some_and(|sequence| sequence.class == Class::Array);
        if let Operand::Constant(index) = index
            && let Some(part) = pointer.ty.part(index.into()).cloned()
            && !(is_shared && is_array && pointer.indices.is_empty())
        {
            pointer.path.offset = pointer.path.offset.wrapping_add(offset_of_part(&pointer.ty, index));
            return Ok(Pointer { ty: part, ..pointer });
        }
        let (step, element) = pointer.step(is_signed)?;
        pointer.path.steps.push(step);
        pointer.indices.push(index);
        Ok(Pointer { ty: element, ..pointer })
    }

    pub fn array_length(&mut self, array: Pointer) -> Result<Operands> {
        let path = Path { steps: [array.step(false)?.0][..].into(), ..array.path };
        Ok(self.code.emit(Action::ArrayLength(Box::new(path)), &[], 1))
    }

    pub fn load(&mut self, from: &Pointer, is_atomic: bool) -> Result<Operands> {
        let access = self.access(from, is_atomic)?;
        let count = access.scalars.len() as u32;
        Ok(self.code.emit(Action::Load(access), &from.indices, count))
    }

    pub fn store(&mut self, to: &Pointer, value: &Data, is_atomic: bool) -> Result<()> {
        let access = self.access(to, is_atomic)?;
        self.code.emit(Action::Store(access), &[&to.indices[..], &value.scalars].concat(), 0);
        Ok(())
    }

    /// Gives the old value.
    pub fn update_atomically(&mut self, at: &Pointer, formula: Formula, operands: &[Operand]) -> Result<Operand> {
        let access = self.access(at, true)?;
        Ok(self.code.emit(Action::Atomic(access, formula), &[&at.indices[..], operands].concat(), 1)[0])
    }

    fn access(&mut self, pointer: &Pointer, is_atomic: bool) -> Result<Box<Access>> {
        self.shared.spend_scalars(pointer.ty.value_count)?;
        let mut scalars = Vec::new();
        list_scalars(&pointer.ty, 0, &mut scalars);
        self.shared.program.variables[pointer.path.variable].has_halves |= scalars.iter().any(|it| it.is_half);
        let is_in_snippet = self.shared.source.is_in_snippet(self.code.site);
        Ok(Box::new(Access { path: pointer.path.clone(), scalars, is_atomic, is_in_snippet }))
    }
}

fn list_scalars(ty: &Type, offset: u32, list: &mut Vec<StoredScalar>) {
    if let Shape::Scalar(kind) = ty.shape {
        return list.push(StoredScalar { offset, is_half: kind == Kind::F16 && ty.size == 2 });
    }
    for (index, part) in (0..).map_while(|index| Some((index, ty.part(u64::from(index))?))) {
        list_scalars(part, offset + offset_of_part(ty, index), list);
    }
}
