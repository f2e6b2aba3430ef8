//! What reduce, scan and sort share: arguments of 4-byte elements, the order of keys, and tiles.

mod order;
mod threads;
mod tile;

pub use order::{ORDER_WGSL, Order};
pub use threads::Threads;
pub use tile::Tiling;

use crate::data::{DType, Slice, Value};
use crate::device::Limit;
use crate::error::Result;
use crate::runtime::Runtime;

/// In every workgroup. WebGPU's default limit.
pub const THREADS: u64 = 256;

/// A live buffer of f32, i32 or u32 that can be bound whole.
pub fn word_buffer(runtime: &Runtime, name: &str, given: &Value) -> Result<Slice> {
    let check = || {
        let slice = given.buffer()?;
        let bytes = runtime.region(&slice)?.bytes;
        if slice.dtype.size() != 4 {
            return Err(given.mismatch("a buffer of f32, i32 or u32"));
        }
        runtime.properties().limits.check(Limit::StorageBindingSize, "the size in bytes", bytes).map(|()| slice)
    };
    check().map_err(|error| error.within(format_args!("{name}")))
}

/// Sums wrap, so i32 shares the kernels of u32.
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

/// A kernel's uniform `p`: up to eight numbers, as its `Parameters` list them, and perhaps an order at byte 32.
pub fn parameters(numbers: &[u64], order: Option<Order>) -> (&'static str, Value) {
    let mut words = [0; 12];
    for place in 0..numbers.len() {
        words[place] = numbers[place] as u32;
    }
    if let Some(order) = order {
        words[8..].copy_from_slice(&order.words());
    }
    ("p", Value::packed(&words))
}
