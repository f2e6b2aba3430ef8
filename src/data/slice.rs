//! How callers name GPU memory.

use super::DType;
use crate::error::Result;
use crate::fail;

/// A slot and its generation. Fits a JS number. A disposed handle's id never comes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandleId(pub u64);

/// A typed range of the memory that a handle owns. It borrows: it is valid until the handle is disposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub handle: HandleId,
    pub dtype: DType,
    /// In bytes from the start of the allocation; a multiple of 4.
    pub offset: u64,
    /// In elements.
    pub length: u64,
}

impl Slice {
    pub fn byte_length(&self) -> u64 {
        // Lengths are below 2⁵³, so this cannot overflow.
        self.length * self.dtype.size()
    }

    /// `length` elements from `start`, or all that follow it.
    pub fn view(&self, start: u64, length: Option<u64>) -> Result<Slice> {
        let length = length.unwrap_or(self.length.saturating_sub(start));
        if start.saturating_add(length) > self.length {
            fail!(InvalidArgument, "{length} elements from {start} do not fit in a buffer of {}", self.length);
        }
        let skipped = start * self.dtype.size();
        if !skipped.is_multiple_of(4) {
            fail!(InvalidArgument, "element {start} is at byte {skipped}; a range must start on a multiple of 4 bytes");
        }
        Ok(Slice { offset: self.offset + skipped, length, ..*self })
    }

    /// The words that hold these elements, with the padding after them.
    pub fn words(&self) -> Slice {
        Slice { dtype: DType::U32, length: self.byte_length().div_ceil(4), ..*self }
    }

    /// The same bytes as another dtype.
    pub fn cast(&self, dtype: DType) -> Result<Slice> {
        Ok(Slice { dtype, length: dtype.elements_in(self.byte_length())?, ..*self })
    }
}

impl std::fmt::Display for Slice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a buffer of {} {}", self.length, self.dtype.name())
    }
}
