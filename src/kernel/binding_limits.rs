//! Where a buffer binding may begin, and how large it may be.

use crate::command::round_to_word;
use crate::data::Slice;
use crate::device::{Limit, Limits};
use crate::wgsl::Access;

pub fn size_limit(access: Access) -> Limit {
    if access == Access::Uniform { Limit::UniformBindingSize } else { Limit::StorageBindingSize }
}

/// A power of two, at multiples of which WebGPU can begin a binding.
pub fn alignment(access: Access, limits: &Limits) -> u64 {
    limits[if access == Access::Uniform { Limit::UniformAlignment } else { Limit::StorageAlignment }]
}

/// How many bytes lie between the slice and the last place before it where a storage binding can begin. It is 0 if
/// those would make the binding too large, and the slice is then copied.
pub fn lead_in(slice: &Slice, limits: &Limits) -> u64 {
    let lead_in = slice.offset & (limits[Limit::StorageAlignment] - 1);
    if lead_in + round_to_word(slice.byte_length()) <= limits[Limit::StorageBindingSize] { lead_in } else { 0 }
}
