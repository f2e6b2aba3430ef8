//! Chooses what to copy when a launch writes a buffer that it also binds elsewhere.
//!
//! WebGPU tracks usage by whole buffer: what shares a buffer with a written operand must be writable too, and be bound
//! apart from it. Copying either side satisfies that, so the smaller one is copied.

use super::{BufferUse, Operand};
use crate::memory::size_class;
use smallvec::SmallVec;
use std::cmp::Reverse;

type Uses<'a> = SmallVec<[&'a mut BufferUse; 8]>;

/// Marks operands for a copy, so that WebGPU accepts those which stay in place.
pub(super) fn separate(operands: &mut [Operand]) {
    let in_place = operands.iter_mut().filter_map(|operand| match operand {
        Operand::Buffer(used) if !used.needs_copy => Some(used),
        _ => None,
    });
    let mut rest: Uses = in_place.collect();
    while let Some(allocation) = rest.first().map(|used| used.region.allocation) {
        let of_one_buffer: Uses;
        (of_one_buffer, rest) = rest.into_iter().partition(|used| used.region.allocation == allocation);
        let (written, read): (Uses, Uses) = of_one_buffer.into_iter().partition(|used| used.is_written());
        let written = keep_apart(written);
        // A written operand is copied both in and back, so a tie goes to those that are read.
        let smaller = if memory_to_copy(&written) < memory_to_copy(&read) { written } else { read };
        smaller.into_iter().for_each(|used| used.needs_copy = true);
    }
}

/// A written operand's lead-in may reach into another. The larger then stays in place. Gives those that stay.
fn keep_apart(mut written: Uses) -> Uses {
    written.sort_by_key(|used| Reverse(used.copy_bytes()));
    let mut kept = Uses::new();
    for used in written {
        let ours = used.bound_range();
        let mut ranges = kept.iter().map(|other| other.bound_range());
        used.needs_copy = ranges.any(|theirs| ours.start < theirs.end && theirs.start < ours.end);
        if !used.needs_copy {
            kept.push(used);
        }
    }
    kept
}

fn memory_to_copy(uses: &Uses) -> u64 {
    let is_first = |index: &usize| !uses[..*index].iter().any(|earlier| earlier.is_twin_of(uses[*index]));
    (0..uses.len()).filter(is_first).map(|index| size_class::rounded(uses[index].copy_bytes())).sum()
}
