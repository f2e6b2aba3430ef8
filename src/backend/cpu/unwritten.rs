//! Which bytes of `empty` buffers nothing has written. A buffer's marks are contents of their own, with `UNWRITTEN` for
//! each such byte. So they are copied as the data is, and take no memory until a kernel is bound to some.

use super::bindings::lend;
use crate::backend::dry::Contents;
use crate::command::{Command, GpuBuffer, Span, Usage};
use crate::error::Result;
use crate::executor::{UNWRITTEN, Window};
use crate::wgsl::{Shape, Type};
use rustc_hash::FxHashMap;

/// The marks of each buffer that has any, by `GpuBuffer::id`.
#[derive(Default)]
pub struct Unwritten(FxHashMap<u64, Contents>);

impl Unwritten {
    /// The bytes that pad `bytes` to the span's whole words count as written.
    pub fn mark(&mut self, span: &Span, bytes: u64) {
        let marks = self.0.entry(span.buffer.id).or_default();
        marks.fill(span.offset, span.size, [UNWRITTEN; 4]);
        if bytes < span.size {
            marks.fill(
                span.offset + span.size - 4,
                4,
                [0, 1, 2, 3].map(|byte| if byte < bytes % 4 { UNWRITTEN } else { 0 }),
            );
        }
    }

    pub fn clear(&mut self, span: &Span) {
        if let Some(marks) = self.0.get_mut(&span.buffer.id) {
            marks.fill(span.offset, span.size, [0; 4]);
        }
    }

    pub fn forget(&mut self, buffer: &GpuBuffer) {
        self.0.remove(&buffer.id);
    }

    /// The offset in the span of the first byte that nothing has written.
    pub fn first_in(&self, span: &Span) -> Option<u64> {
        Some(self.0.get(&span.buffer.id)?.first_nonzero(span.offset, span.size)? - span.offset)
    }

    /// Updates the marks after a transfer has been carried out. Textures have no marks, and what is read back has been
    /// checked.
    pub fn follow(&mut self, command: &Command) {
        match command {
            Command::Copy { from, to } if to.buffer.usage == Usage::Storage && self.first_in(from).is_some() => {
                let mut marks = self.0.remove(&to.buffer.id).unwrap_or_default();
                marks.copy(to.offset, &self.0[&from.buffer.id], from.offset, from.size);
                self.0.insert(to.buffer.id, marks);
            }
            Command::Clear(to)
            | Command::Repeat(to)
            | Command::Copy { to, .. }
            | Command::FromRows { to, .. }
            | Command::Restride { to, .. } => self.clear(to),
            _ => {}
        }
    }

    /// Lends a kernel the marks of a binding of this type, or gives None if all of it is written.
    pub fn lend(&mut self, span: &Span, ty: &Type, is_writable: bool) -> Result<Option<Window>> {
        let is_needed = |marks: &&mut Contents| marks.first_nonzero(span.offset, span.size).is_some();
        let Some(marks) = self.0.get_mut(&span.buffer.id).filter(is_needed) else { return Ok(None) };
        let mut window = lend(marks, span, is_writable)?;
        if is_writable {
            clear_padding(ty, window.get_mut());
        }
        Ok(Some(window))
    }

    /// Takes back the marks that were lent for a writable binding.
    pub fn give_back(&mut self, span: &Span, marks: Window) {
        if marks.get().contains(&UNWRITTEN) {
            self.0.entry(span.buffer.id).or_default().share(span.offset, marks.block, marks.range);
        }
    }
}

/// No kernel can write the gaps in a type, so they count as written once one may write the rest. `marks` begin where
/// the value does.
fn clear_padding(ty: &Type, marks: &mut [u8]) {
    match &ty.shape {
        Shape::Sequence(sequence) if ty.has_padding => {
            let elements = marks.chunks_exact_mut(sequence.stride as usize);
            for element in elements.take(sequence.count.map_or(usize::MAX, |count| count as usize)) {
                clear_padding(&sequence.element, element);
                element[sequence.element.size as usize..].fill(0);
            }
        }
        Shape::Struct(structure) if ty.has_padding => {
            let mut end = 0;
            for member in &structure.members {
                marks[end..member.offset as usize].fill(0);
                clear_padding(&member.ty, &mut marks[member.offset as usize..]);
                end = (member.offset + member.ty.size) as usize;
            }
            if ty.runtime_array().is_none() {
                marks[end..ty.size as usize].fill(0);
            }
        }
        _ => {}
    }
}
