//! What `reduce` and `scan` share for adding.

use crate::data::{DType, Slice};

/// The slice as a kernel that adds takes it. Sums wrap, so i32 shares the kernels of u32.
pub fn summed(slice: Slice) -> Slice {
    if slice.dtype == DType::F32 { slice } else { slice.words() }
}

/// A running sum on the host.
#[derive(Default)]
pub struct HostSum {
    float: f64,
    integer: u32,
}

impl HostSum {
    pub fn add(&mut self, word: [u8; 4]) {
        self.float += f64::from(f32::from_le_bytes(word));
        self.integer = self.integer.wrapping_add(u32::from_le_bytes(word));
    }

    pub fn word(&self, dtype: DType) -> [u8; 4] {
        if dtype == DType::F32 { (self.float as f32).to_le_bytes() } else { self.integer.to_le_bytes() }
    }
}
