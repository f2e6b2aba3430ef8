//! `memoryLimit`. The need is worked out before anything is recorded, so that a refusal changes nothing.

use super::{Op, State};
use crate::command::Usage;
use crate::error::Result;
use crate::fail;
use crate::kernel::{BufferUse, Operand};
use crate::memory::AllocationId;
use crate::stream::FlushCause;
use rustc_hash::FxHashMap;

impl State {
    /// Refuses the operations if they would pass `memoryLimit`. Those from a recording hold bindings, and an allocation
    /// that only they hold is freed after its last use.
    pub(super) fn check_budget(&mut self, ops: &[Op], ops_hold_bindings: bool) -> Result<()> {
        if self.options.memory_limit.is_none() {
            Ok(())
        } else {
            self.make_room(self.peak_need(ops, ops_hold_bindings))
        }
    }

    /// The most new GPU memory that the operations hold at once.
    fn peak_need(&self, ops: &[Op], ops_hold_bindings: bool) -> u64 {
        let mut uses: FxHashMap<AllocationId, u32> = FxHashMap::default();
        let (mut held, mut most) = (0_u64, 0);
        for op in ops {
            let mut freed = 0;
            op.for_each_region(|region, _| {
                let allocation = &self.memory[region.allocation];
                let size = self.bytes_still_needed(region.allocation);
                let uses = uses.entry(region.allocation).or_default();
                *uses += 1;
                held += if *uses == 1 { size } else { 0 };
                freed +=
                    if ops_hold_bindings && allocation.owners == 0 && *uses == allocation.bindings { size } else { 0 };
            });
            most = most.max(held + self.temporary_bytes(op));
            held -= freed;
        }
        most
    }

    /// The size of the GPU buffer that the allocation will take, or 0 if it has one already.
    pub(super) fn bytes_still_needed(&self, id: AllocationId) -> u64 {
        let allocation = &self.memory[id];
        if allocation.buffer.is_none() { self.stream.pool().size_for(allocation.bytes) } else { 0 }
    }

    /// Refuses `needed` more bytes if they would pass `memoryLimit`. Idle buffers do not count, since the pool can
    /// destroy them.
    pub(super) fn make_room(&mut self, needed: u64) -> Result<()> {
        let (in_use, limit) =
            (self.stream.pool().shelf(Usage::Storage).bytes_in_use, self.options.memory_limit.unwrap_or(u64::MAX));
        if in_use.saturating_add(needed) > limit {
            self.stream.trim(FlushCause::Memory);
            fail!(OutOfMemory, "{needed} more bytes are needed, and {in_use} of the memoryLimit of {limit} are in use");
        }
        Ok(())
    }

    /// The memory that the operation borrows from the pool while it runs, for copies and large plain values.
    pub(super) fn temporary_bytes(&self, op: &Op) -> u64 {
        let size = |bytes| self.stream.pool().size_for(bytes);
        match op {
            Op::Copy { from, to } if from.allocation == to.allocation => size(from.bytes),
            Op::Launch(launch) => {
                let copied = launch.buffers().filter(|(_, used)| used.needs_copy);
                let has_own_copy = |&(place, used): &(usize, &BufferUse)| {
                    !copied.clone().any(|(earlier, other)| earlier < place && other.is_twin_of(used))
                };
                let copies = copied.clone().filter(has_own_copy).map(|(_, used)| used.copy_bytes());
                let uploads = launch.operands.iter().filter_map(|operand| match operand {
                    Operand::Bulk(data) => Some(data.byte_length()),
                    _ => None,
                });
                copies.chain(uploads).map(size).sum()
            }
            _ => 0,
        }
    }
}
