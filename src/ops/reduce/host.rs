//! Reductions on the host, for dry mode.

use super::Problem;
use crate::data::Bytes;
use crate::error::Result;
use crate::ops::primitive::HostSum;

pub(super) fn reduce(Problem { x, result, segment, pick, .. }: &Problem, input: &[u8]) -> Result<Vec<u8>> {
    let mut output = Bytes::zeroed_vec(result.byte_length())?;
    for (words, result) in input.as_chunks().0.chunks(*segment as usize).zip(output.as_chunks_mut().0) {
        let (mut sum, mut best_rank, mut best) = (HostSum::default(), u32::MAX, 0);
        for (index, &word) in words.iter().enumerate() {
            sum.add(word);
            let bits = u32::from_le_bytes(word);
            let rank = pick.map_or(0, |pick| pick.order.rank(if bits == pick.same_as_zero { 0 } else { bits }));
            if rank < best_rank {
                (best_rank, best) = (rank, index);
            }
        }
        *result = match pick {
            None => sum.word(x.dtype),
            Some(pick) if pick.wants_index => (best as u32).to_le_bytes(),
            Some(_) => words[best],
        };
    }
    Ok(output)
}
