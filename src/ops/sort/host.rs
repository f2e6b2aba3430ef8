//! Sorting on the host, for dry mode. A radix sort is far less wasm than the standard library's.

use crate::data::Bytes;
use crate::error::Result;
use crate::ops::primitive::Order;

/// `buffers` are the keys, and perhaps values.
pub fn sort(order: Order, mut buffers: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
    let mut spare = Bytes::zeroed_vec(buffers[0].len() as u64)?;
    for shift in [0, 8, 16, 24] {
        let digit = |key: &[u8; 4]| (order.rank(u32::from_le_bytes(*key)) >> shift & 255) as usize;
        // The keys move last, because they say where the values go.
        for moved in (0..buffers.len()).rev() {
            let (keys, mut next) = (buffers[0].as_chunks().0, [0; 257]);
            keys.iter().for_each(|key| next[digit(key) + 1] += 1);
            (1..256).for_each(|digit| next[digit] += next[digit - 1]);
            for (key, word) in keys.iter().zip(buffers[moved].as_chunks::<4>().0) {
                let place = &mut next[digit(key)];
                spare.as_chunks_mut().0[*place] = *word;
                *place += 1;
            }
            std::mem::swap(&mut buffers[moved], &mut spare);
        }
    }
    Ok(buffers)
}
