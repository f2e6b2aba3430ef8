//! Large allocations, which may fail. A small one that fails would abort, so these leave some memory free for those.

use crate::error::Result;
use crate::fail;
use bytemuck::Zeroable;

const SPARE_BYTES: u64 = 16 << 20;

/// Refuses to go on unless `bytes` more would fit, with some to spare.
pub fn check_room(bytes: u64) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    if !usize::try_from(bytes + SPARE_BYTES).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok()) {
        fail!(OutOfMemory, "the CPU backend has no room for {bytes} more bytes");
    }
    // Otherwise the compiler may leave out an allocation that nothing uses, and assume that it succeeded.
    std::hint::black_box(&probe);
    Ok(())
}

pub fn zeroed<T: Zeroable>(length: u64) -> Result<Vec<T>> {
    check_room(length * size_of::<T>() as u64)?;
    Ok(bytemuck::zeroed_vec(length as usize))
}
