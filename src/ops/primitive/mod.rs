//! What reduce, scan and sort share: arguments of 4-byte elements, the order of keys, and tiles.

mod order;
mod threads;
mod tiling;

pub use order::Order;
pub use threads::Threads;
pub use tiling::Tiling;

use super::Context;
use crate::data::{DType, Slice};
use crate::device::{Limit, Properties};
use crate::error::Result;
use crate::fail;
use crate::memory::Region;

/// The threads in every workgroup: WebGPU's default limit, or else that of compatibility mode.
pub fn workgroup_size(device: &Properties) -> u64 {
    if device.limits[Limit::Invocations].min(device.limits[Limit::WorkgroupSizeX]) >= 256 { 256 } else { 128 }
}

/// Checks that the argument `name` is a live buffer of f32, i32 or u32 that can be bound whole.
pub fn word_buffer(context: &Context, name: &str, slice: &Slice) -> Result<Region> {
    let check = || {
        let region = context.region(slice)?;
        if slice.dtype.size() != 4 {
            fail!(InvalidArgument, "expected a buffer of f32, i32 or u32, got {slice}");
        }
        context.device().limits.check(Limit::StorageBindingSize, "the size in bytes", region.bytes).map(|()| region)
    };
    check().map_err(|error| error.within(name))
}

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
