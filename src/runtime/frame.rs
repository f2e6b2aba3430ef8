//! What one recording has gathered so far.

use super::Op;
use crate::data::HandleId;
use crate::error::{Error, Result};
use crate::kernel::{Kernel, Program, Variant};
use crate::memory::Memory;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

/// A graph that launches others can double in length at each level, and would soon fill wasm memory.
const MAX_GRAPH_OPS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// A rehearsal that only counts, and so keeps no operations.
    Rehearsal,
    /// A rehearsal whose operations give the tuner its inputs.
    TuningRehearsal,
    /// One configuration, for the tuner to replay.
    Tuning,
    /// The body of a graph.
    Capture,
    /// Work that takes effect as a whole or not at all.
    #[default]
    Transaction,
}

/// A pipeline that a recording needs.
#[derive(Clone)]
pub struct KernelUse {
    pub kernel: Kernel,
    pub variant: Variant,
    /// Launched by a transaction within the recording, that is, by another tunable, or by the runtime itself.
    pub is_nested: bool,
    /// It is no failure if it does not compile, because its tunable has other configurations to turn to.
    pub is_optional: bool,
}

#[derive(Default)]
pub(super) struct Frame {
    pub purpose: Purpose,
    /// Handles and allocations with a lower serial are older than the recording.
    pub first_serial: u64,
    /// They hold bindings on their allocations.
    pub ops: Vec<Op>,
    /// Each once, in the order of their first use.
    pub kernels: Vec<KernelUse>,
    kernel_places: FxHashMap<(*const Program, Variant), usize>,
    pub launches: u64,
    pub made: Vec<HandleId>,
    /// Older handles that were disposed.
    pub hidden: Vec<HandleId>,
    /// The size of the allocations that were made in the frame and still have an owner.
    bytes_held: u64,
    pub peak_bytes: u64,
}

impl Frame {
    /// Whether it holds so little memory that it is worth keeping for the next recording.
    pub fn is_small(&self) -> bool {
        self.ops.capacity() + self.kernels.capacity() + self.made.capacity() + self.hidden.capacity() <= 128
    }

    pub fn clear(&mut self) {
        self.ops.clear();
        self.kernels.clear();
        self.kernel_places.clear();
        self.made.clear();
        self.hidden.clear();
        (self.launches, self.bytes_held, self.peak_bytes) = (0, 0, 0);
    }

    pub fn check_room(&self, more_ops: usize) -> Result<()> {
        match self.ops.len() + more_ops {
            count if count > MAX_GRAPH_OPS && self.purpose == Purpose::Capture => {
                Err(Error::limit("the number of operations", count as u64, "for one graph", MAX_GRAPH_OPS as u64))
            }
            _ => Ok(()),
        }
    }

    pub fn add(&mut self, mut op: Op, memory: &mut Memory) -> Result<()> {
        self.check_room(1)?;
        if self.purpose != Purpose::Rehearsal {
            // The app may change its array once the call has returned.
            op.for_each_payload(&mut |data| data.snapshot().map(|copy| *data = copy))?;
        }
        self.keep(op, memory);
        Ok(())
    }

    /// As `add`, for an operation whose host data will not change and so needs no copy.
    pub fn keep(&mut self, op: Op, memory: &mut Memory) {
        if let Op::Launch(launch) = &op {
            self.launches += 1;
            let (kernel, variant) = (launch.kernel.clone(), launch.variant);
            self.note_kernel(KernelUse { kernel, variant, is_nested: false, is_optional: false });
            if let Some(kernel) = launch.counter.clone() {
                self.note_kernel(KernelUse {
                    kernel,
                    variant: Variant::default(),
                    is_nested: true,
                    is_optional: false,
                });
            }
        }
        if self.purpose != Purpose::Rehearsal {
            op.for_each_region(|region, _| memory.bind(region.allocation));
            self.ops.push(op);
        }
    }

    fn note_kernel(&mut self, used: KernelUse) {
        match self.kernel_places.entry((Rc::as_ptr(&used.kernel.program), used.variant)) {
            Entry::Occupied(place) => {
                let known = &mut self.kernels[*place.get()];
                known.is_nested &= used.is_nested;
                known.is_optional &= used.is_optional;
            }
            Entry::Vacant(place) => {
                place.insert(self.kernels.len());
                self.kernels.push(used);
            }
        }
    }

    pub fn note_nested_kernels(&mut self, kernels: &[KernelUse]) {
        kernels.iter().for_each(|used| self.note_kernel(KernelUse { is_nested: true, ..used.clone() }));
    }

    /// Takes over what a recording within this one has done.
    pub fn absorb(&mut self, inner: &mut Frame) {
        if self.purpose != Purpose::Rehearsal {
            self.ops.append(&mut inner.ops);
        }
        self.note_nested_kernels(&inner.kernels);
        self.launches += inner.launches;
        self.made.append(&mut inner.made);
        self.note_passing_bytes(inner.peak_bytes);
        self.bytes_held += inner.bytes_held;
    }

    /// Counts towards the peak some memory that is held for a while, with no handle of this frame's.
    pub fn note_passing_bytes(&mut self, bytes: u64) {
        self.peak_bytes = self.peak_bytes.max(self.bytes_held + bytes);
    }

    pub fn note_new_handle(&mut self, handle: HandleId, new_bytes: u64) {
        self.made.push(handle);
        self.bytes_held += new_bytes;
        self.peak_bytes = self.peak_bytes.max(self.bytes_held);
    }

    /// Returns whether the handle may really be removed. One that is older than the frame is hidden instead, so that it
    /// can come back.
    pub fn admits_disposal(&mut self, id: HandleId, serial: u64, memory: &mut Memory) -> bool {
        let Some(allocation) = memory.handle(id).map(|handle| handle.allocation) else { return false };
        if serial < self.first_serial {
            memory.set_hidden(id, true);
            self.hidden.push(id);
            return false;
        }
        let allocation = &memory[allocation];
        if allocation.owners == 1 && allocation.serial >= self.first_serial {
            self.bytes_held -= allocation.own_bytes();
        }
        true
    }
}
