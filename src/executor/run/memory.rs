//! What a dispatch is bound to.

use crate::command::Sampler;
use crate::data::TextureInfo;
use half::f16;
use std::ops::Range;
use std::rc::Rc;

/// The mark of a byte that nothing has written. That of any other is 0.
pub const UNWRITTEN: u8 = 0xff;

pub enum Resource {
    Buffer(Memory),
    Texture(Texture),
    Sampler(Rc<Sampler>),
}

impl Resource {
    pub(super) fn has_unwritten(&self) -> bool {
        matches!(self, Resource::Buffer(memory) if memory.unwritten.is_some())
    }
}

pub struct Memory {
    pub bytes: Window,
    /// A mark for each of `bytes`. None if all are written.
    pub unwritten: Option<Window>,
    pub is_writable: bool,
}

pub struct Texture {
    /// In rows with no padding.
    pub memory: Memory,
    pub info: Rc<TextureInfo>,
}

/// Bytes that are borrowed from a larger block. Where they may be written, nothing else holds that block.
pub struct Window {
    pub block: Rc<Vec<u8>>,
    pub range: Range<usize>,
}

impl Window {
    pub fn get(&self) -> &[u8] {
        &self.block[self.range.clone()]
    }

    pub fn get_mut(&mut self) -> &mut [u8] {
        &mut Rc::make_mut(&mut self.block)[self.range.clone()]
    }
}

/// One scalar as a register holds it.
#[inline(always)]
pub fn read_scalar(bytes: &[u8], at: usize, is_half: bool) -> u32 {
    if is_half {
        f16::from_le_bytes(bytes.as_chunks().0[at / 2]).to_f32().to_bits()
    } else {
        u32::from_le_bytes(bytes.as_chunks().0[at / 4])
    }
}

#[inline(always)]
pub fn write_scalar(bytes: &mut [u8], at: usize, is_half: bool, word: u32) {
    if is_half {
        bytes.as_chunks_mut().0[at / 2] = f16::from_f32(f32::from_bits(word)).to_le_bytes();
    } else {
        bytes.as_chunks_mut().0[at / 4] = word.to_le_bytes();
    }
}
