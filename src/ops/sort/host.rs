//! Sorting on the host, for dry mode.

use crate::data::Bytes;
use crate::error;
use crate::error::Result;
use crate::ops::primitive::Order;

/// `buffers` are the bytes of the keys, and perhaps of the values.
pub fn sort(order: Order, mut buffers: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
    let keys = buffers[0].as_chunks().0;
    let mut ranked: Vec<(u32, u32)> = Vec::new();
    let no_room = |_| error!(OutOfMemory, "the host has no room to sort {} keys", keys.len());
    ranked.try_reserve_exact(keys.len()).map_err(no_room)?;
    ranked.extend(keys.iter().map(|&key| order.rank(u32::from_le_bytes(key))).zip(0..));
    // The indices break ties. A stable sort would allocate, and abort if it could not.
    ranked.sort_unstable();
    for buffer in &mut buffers {
        let mut sorted = Bytes::zeroed_vec(buffer.len() as u64)?;
        for (word, &(_, index)) in sorted.as_chunks_mut::<4>().0.iter_mut().zip(&ranked) {
            *word = buffer.as_chunks().0[index as usize];
        }
        *buffer = sorted;
    }
    Ok(buffers)
}
