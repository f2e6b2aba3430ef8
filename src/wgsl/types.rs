//! Data types and their memory layout. Each knows its totals, so that nothing walks a shared subtree twice.

use super::MAX_NESTING;
use super::scalar::Kind;
use crate::error::{Error, Result};
use crate::fail;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Sizes stay exact as JS numbers, and a sum of a few cannot overflow.
const MAX_TYPE_BYTES: u64 = (1 << 53) - 1;

#[derive(Debug)]
pub struct Type {
    pub shape: Shape,
    /// A runtime-sized array counts one element.
    pub size: u64,
    pub align: u64,
    pub depth: usize,
    /// The kind of all its scalars, where they have one.
    pub kind: Option<Kind>,
    pub has_bool: bool,
    pub has_padding: bool,
    /// Numbers and containers in the unpacked value.
    pub value_count: u64,
}

#[derive(Debug)]
pub enum Shape {
    /// Atomics too.
    Scalar(Kind),
    Sequence(Sequence),
    Struct(Struct),
}

/// A vector, a matrix as its columns, or an array.
#[derive(Debug)]
pub struct Sequence {
    pub class: Class,
    pub element: Rc<Type>,
    /// None for a runtime-sized array.
    pub count: Option<u64>,
    pub stride: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Vector,
    Matrix,
    Array,
}

#[derive(Debug, Default)]
pub struct Struct {
    pub members: Vec<Member>,
    by_name: FxHashMap<Rc<str>, u32>,
}

#[derive(Debug)]
pub struct Member {
    pub name: Rc<str>,
    pub ty: Rc<Type>,
    pub offset: u64,
}

impl Struct {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).map(|&index| index as usize)
    }
}

impl Type {
    pub fn scalar(kind: Kind) -> Rc<Type> {
        Type::scalar_of_size(kind, if kind == Kind::F16 { 2 } else { 4 })
    }

    pub fn scalar_of_size(kind: Kind, size: u64) -> Rc<Type> {
        Rc::new(Type {
            shape: Shape::Scalar(kind),
            size,
            align: size,
            depth: 0,
            kind: Some(kind),
            has_bool: kind == Kind::Bool,
            has_padding: false,
            value_count: 1,
        })
    }

    pub fn vector(kind: Kind, count: u64) -> Result<Rc<Type>> {
        Type::sequence(Class::Vector, Type::scalar(kind), Some(count))
    }

    pub fn sequence(class: Class, element: Rc<Type>, count: Option<u64>) -> Result<Rc<Type>> {
        if element.runtime_array().is_some() {
            fail!(Compile, "an array's elements must have a fixed size");
        }
        let (stride, elements) = (element.size.next_multiple_of(element.align), count.unwrap_or(1));
        Type {
            size: stride.saturating_mul(elements),
            align: if class == Class::Vector { stride * elements.next_power_of_two() } else { element.align },
            depth: element.depth + 1,
            kind: element.kind,
            has_bool: element.has_bool,
            has_padding: element.has_padding || stride != element.size,
            value_count: element.value_count.saturating_mul(elements).saturating_add(1),
            shape: Shape::Sequence(Sequence { class, element, count, stride }),
        }
        .within_limits()
    }

    fn within_limits(self) -> Result<Rc<Type>> {
        if self.depth > MAX_NESTING {
            return Err(super::too_deep());
        }
        if self.size > MAX_TYPE_BYTES {
            return Err(Error::limit("a type's size in bytes", self.size, "on types", MAX_TYPE_BYTES));
        }
        Ok(Rc::new(self))
    }

    pub fn as_sequence(&self) -> Option<&Sequence> {
        if let Shape::Sequence(sequence) = &self.shape { Some(sequence) } else { None }
    }

    /// The runtime-sized array that this type is or ends with, and its offset.
    pub fn runtime_array(&self) -> Option<(u64, &Sequence)> {
        let (offset, last) = match &self.shape {
            Shape::Struct(structure) => structure.members.last().map(|last| (last.offset, &*last.ty))?,
            _ => (0, self),
        };
        last.as_sequence().filter(|array| array.count.is_none()).map(|array| (offset, array))
    }

    /// How many elements or members it has.
    pub fn part_count(&self) -> u64 {
        match &self.shape {
            Shape::Scalar(_) => 0,
            Shape::Sequence(sequence) => sequence.count.unwrap_or(0),
            Shape::Struct(structure) => structure.members.len() as u64,
        }
    }

    pub fn part(&self, index: u64) -> Option<&Rc<Type>> {
        match &self.shape {
            Shape::Sequence(sequence) if index < self.part_count() => Some(&sequence.element),
            Shape::Struct(structure) if index < self.part_count() => Some(&structure.members[index as usize].ty),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct StructBuilder {
    structure: Struct,
    end: u64,
    align: u64,
}

impl StructBuilder {
    pub fn add(&mut self, name: &str, ty: Rc<Type>, align: Option<u64>, size: Option<u64>) -> Result<()> {
        let Struct { members, by_name } = &mut self.structure;
        let (name, align, size) = (Rc::<str>::from(name), align.unwrap_or(ty.align), size.unwrap_or(ty.size));
        if members.last().is_some_and(|last| last.ty.runtime_array().is_some())
            || matches!(ty.shape, Shape::Struct(_)) && ty.runtime_array().is_some()
        {
            fail!(Compile, "a runtime-sized array must be the last member of the outermost struct");
        }
        if !align.is_power_of_two() {
            fail!(Compile, "the @align of `{name}` is {align}, which is not a power of two");
        }
        if size < ty.size {
            fail!(Compile, "the @size of `{name}` is {size}, but its type takes {} bytes", ty.size);
        }
        if by_name.insert(name.clone(), members.len() as u32).is_some() {
            fail!(Compile, "the member `{name}` is declared twice");
        }
        let offset = self.end.next_multiple_of(align);
        members.push(Member { name, ty, offset });
        // Held just past the limit, which `finish` reports.
        self.end = (offset + size).min(MAX_TYPE_BYTES + 1);
        self.align = self.align.max(align);
        Ok(())
    }

    pub fn finish(self) -> Result<Rc<Type>> {
        let align = self.align.max(1);
        let mut whole = Type {
            shape: Shape::Scalar(Kind::Bool),
            size: self.end.next_multiple_of(align),
            align,
            depth: 0,
            kind: self.structure.members.first().and_then(|first| first.ty.kind),
            has_bool: false,
            has_padding: false,
            value_count: 1,
        };
        let mut end = 0;
        for Member { ty, offset, .. } in &self.structure.members {
            whole.depth = whole.depth.max(ty.depth + 1);
            whole.kind = whole.kind.filter(|&kind| Some(kind) == ty.kind);
            whole.has_bool |= ty.has_bool;
            whole.has_padding |= ty.has_padding || *offset != end;
            whole.value_count = whole.value_count.saturating_add(ty.value_count);
            end = offset + ty.size;
        }
        whole.shape = Shape::Struct(self.structure);
        // What follows a runtime-sized array's first element is more elements.
        whole.has_padding |= end != whole.size && whole.runtime_array().is_none();
        whole.within_limits()
    }
}
