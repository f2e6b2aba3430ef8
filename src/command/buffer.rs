//! The buffers and textures that commands refer to, and ranges of them.

use crate::cause::Cause;
use crate::data::TextureInfo;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Behind an allocation.
    Storage,
    /// A page of the parameter ring.
    Parameters,
    /// Mapped for reading.
    Staging,
    /// Mapped for writing.
    Upload,
}

/// The ids of the app's own objects have this bit, so that none is the same as one of the pool's.
pub const APP_OBJECT: u64 = 1 << 62;

/// A buffer or a texture on the device. A texture's bytes are its texels, in rows with no padding.
pub struct GpuBuffer {
    /// Never reused within a runtime, so a cached bind group cannot be mistaken for another buffer's.
    pub id: u64,
    pub size: u64,
    pub usage: Usage,
    /// Recorded and unsubmitted work refers to it.
    pub is_locked: Cell<bool>,
    /// Whether the device granted the memory.
    pub creation: Cause,
    /// None for a buffer.
    pub texture: Option<Rc<TextureInfo>>,
    /// The backend's own object.
    pub raw: Box<dyn Any>,
}

impl GpuBuffer {
    /// It is the app's, so the pool neither lends nor destroys it.
    pub fn is_wrapped(&self) -> bool {
        self.id & APP_OBJECT != 0
    }
}

/// Offset and size are multiples of 4. A texture is always used whole.
#[derive(Clone)]
pub struct Span {
    pub buffer: Rc<GpuBuffer>,
    pub offset: u64,
    pub size: u64,
}

impl Span {
    pub fn part(&self, offset: u64, size: u64) -> Span {
        Span { buffer: self.buffer.clone(), offset: self.offset + offset, size }
    }

    /// Consecutive parts of at most `size` bytes.
    pub fn pieces(&self, size: u64) -> impl Iterator<Item = Span> {
        (0..self.size.div_ceil(size)).map(move |index| self.part(index * size, size.min(self.size - index * size)))
    }
}

pub fn round_to_word(bytes: u64) -> u64 {
    bytes.next_multiple_of(4)
}
