//! Lends a dispatch its bindings. A dry buffer is a list of extents, while a kernel needs its bytes in one block.

use super::unwritten::Unwritten;
use crate::backend::dry::{Contents, state};
use crate::command::{Bound, Dispatch, Slot, Span};
use crate::error::Result;
use crate::executor::{Memory, Resource, Texture, Window, zeroed};
use crate::{fail, wgsl};
use std::rc::Rc;

/// What has been lent goes back when this is dropped, also if the rest could not be had.
pub struct Loans<'a> {
    dispatch: &'a Dispatch,
    unwritten: &'a mut Unwritten,
    resources: Vec<Resource>,
}

impl<'a> Loans<'a> {
    pub fn new(dispatch: &'a Dispatch, unwritten: &'a mut Unwritten) -> Self {
        Loans { dispatch, unwritten, resources: Vec::new() }
    }

    pub fn take(&mut self) -> Result<&mut [Resource]> {
        for (Slot { resource: declared, .. }, bound) in
            self.dispatch.pipeline.slots.iter().zip(&self.dispatch.resources)
        {
            let span = match bound {
                Bound::Buffer { span, .. } => span,
                Bound::Sampler(sampler) => {
                    self.resources.push(Resource::Sampler(sampler.clone()));
                    continue;
                }
                Bound::AppTexture(_) => {
                    fail!(Unsupported, "the CPU backend has no raw textures; make one with `texture`")
                }
            };
            let is_writable = declared.is_writable();
            let bytes = lend(&mut state(&span.buffer)?.contents, span, is_writable)?;
            let memory = Memory { bytes, unwritten: None, is_writable };
            self.resources.push(match &span.buffer.texture {
                Some(info) => Resource::Texture(Texture { memory, info: info.clone() }),
                None => Resource::Buffer(memory),
            });
            if let (Some(Resource::Buffer(memory)), wgsl::Resource::Buffer { layout, .. }) =
                (self.resources.last_mut(), declared)
            {
                memory.unwritten = self.unwritten.lend(span, layout.ty()?, is_writable)?;
            }
        }
        Ok(&mut self.resources)
    }
}

impl Drop for Loans<'_> {
    fn drop(&mut self) {
        for (resource, bound) in self.resources.drain(..).zip(&self.dispatch.resources) {
            if let (Resource::Buffer(memory) | Resource::Texture(Texture { memory, .. }), Bound::Buffer { span, .. }) =
                (resource, bound)
                && memory.is_writable
                && let Ok(mut buffer) = state(&span.buffer)
            {
                buffer.contents.share(span.offset, memory.bytes.block, memory.bytes.range);
                if let Some(marks) = memory.unwritten {
                    self.unwritten.give_back(span, marks);
                }
            }
        }
    }
}

/// Copies only if the span is in pieces, or is to be written and shares its block. What is lent for writing is taken
/// out of the contents, so that the window is the block's only holder.
pub fn lend(contents: &mut Contents, span: &Span, is_writable: bool) -> Result<Window> {
    let window = match contents.block_of(span.offset, span.size) {
        Some((block, range, is_shared)) if !(is_writable && is_shared) => Window { block, range },
        _ => {
            let mut block = zeroed(span.size)?;
            contents.read_into(span.offset, &mut block)?;
            Window { range: 0..block.len(), block: Rc::new(block) }
        }
    };
    if is_writable {
        contents.fill(span.offset, span.size, [0; 4]);
    } else {
        contents.share(span.offset, window.block.clone(), window.range.clone());
    }
    Ok(window)
}
