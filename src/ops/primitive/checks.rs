//! Checks that several built-ins make of their arguments.

use crate::data::{DType, Slice};
use crate::device::Limit;
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::Region;
use crate::ops::Context;

/// Kernels count elements in u32.
pub fn check_length(length: u64) -> Result<()> {
    let most = u32::MAX.into();
    if length > most { Err(Error::limit("the length", length, "on a u32 index", most)) } else { Ok(()) }
}

/// Checks that a buffer of this length could be bound whole.
pub fn check_size(context: &Context, dtype: DType, length: u64) -> Result<()> {
    let bytes = length.saturating_mul(dtype.size());
    context.device().limits.check(Limit::StorageBindingSize, "the size in bytes", bytes).and(check_length(length))
}

/// Checks that the argument `name` is a live buffer that can be bound whole.
pub fn any_buffer(context: &Context, name: &str, slice: &Slice) -> Result<Region> {
    let region =
        context.region(slice).and_then(|region| check_size(context, slice.dtype, slice.length).map(|()| region));
    region.map_err(|error| error.within(name))
}

/// The same for a buffer of f32, i32 or u32.
pub fn word_buffer(context: &Context, name: &str, slice: &Slice) -> Result<Region> {
    let region = any_buffer(context, name, slice)?;
    if slice.dtype.size() != 4 {
        fail!(InvalidArgument, "{name}: expected a buffer of f32, i32 or u32, got {slice}");
    }
    Ok(region)
}

/// Refuses two named buffers that overlap. It is for those of which the call writes at least one.
pub fn check_apart(context: &Context, one: (&str, &Slice), other: (&str, &Slice)) -> Result<()> {
    if context.region(one.1)?.overlaps(&context.region(other.1)?) {
        fail!(Aliasing, "\"{}\" and \"{}\" overlap", one.0, other.0);
    }
    Ok(())
}

/// The length of a segment. With no option, all of `x` is one.
pub fn segment_of(x: &Slice, option: Option<u64>) -> Result<u64> {
    let segment = option.unwrap_or(x.length);
    if !x.length.is_multiple_of(segment) {
        fail!(InvalidArgument, "segment: expected a divisor of the length {}, got {segment}", x.length);
    }
    Ok(segment)
}
