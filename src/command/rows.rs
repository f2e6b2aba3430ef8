//! Rows of a texture, which is how its texels go to and from buffers.

use super::{Span, round_to_word};
use crate::data::TextureInfo;
use std::ops::Range;

/// Transfers go in bands of about this size, so that their padding takes little memory.
const BAND_BYTES: u64 = 4 << 20;

/// Consecutive rows of a texture, counted through all of its layers.
#[derive(Clone)]
pub struct Rows {
    /// All of the texture.
    pub texture: Span,
    pub range: Range<u64>,
}

impl Rows {
    /// Cuts a texture into bands. Each but the last has a multiple of 4 rows, so that each begins on a whole word.
    pub fn bands(texture: &Span) -> impl Iterator<Item = Rows> + use<> {
        let all = Rows { texture: texture.clone(), range: 0..0 };
        let (count, most) = (all.info().row_count(), (BAND_BYTES / all.info().padded_row_bytes()).max(4) & !3);
        (0..count.div_ceil(most))
            .map(move |band| Rows { range: band * most..count.min((band + 1) * most), ..all.clone() })
    }

    pub fn info(&self) -> &TextureInfo {
        self.texture.buffer.texture.as_ref().expect("only a texture has rows")
    }

    pub fn count(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Where these rows lie among the texture's bytes, which have no padding.
    pub fn bytes(&self) -> Range<u64> {
        let row_bytes = self.info().row_bytes();
        self.range.start * row_bytes..self.range.end * row_bytes
    }

    /// The words that hold these rows, in a span that holds all of the texture's bytes.
    pub fn within(&self, all: &Span) -> Span {
        all.part(self.bytes().start, self.packed_bytes())
    }

    /// The size of these rows with no padding between them, rounded up to whole words.
    pub fn packed_bytes(&self) -> u64 {
        round_to_word(self.count() * self.info().row_bytes())
    }

    pub fn padded_bytes(&self) -> u64 {
        self.count() * self.info().padded_row_bytes()
    }
}

/// How `Command::Restride` moves rows, in bytes. It is the uniform of `restride.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Strides {
    pub rows: u32,
    pub row_bytes: u32,
    pub from_stride: u32,
    pub to_stride: u32,
}
