//! Running code with its operations held back as a list, to be committed, replayed elsewhere, or undone.

use super::{Op, Runtime, State};
use crate::data::{HandleId, Slice};
use crate::error::Result;
use crate::fail;
use crate::kernel::{Kernel, Variant};
use crate::memory::Memory;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A rehearsal that only counts, and so keeps no operations.
    Rehearsal,
    /// A rehearsal whose operations give the tuner its inputs.
    TuningRehearsal,
    /// One configuration, for the tuner to replay.
    Tuning,
    /// Work that takes effect as a whole or not at all.
    Transaction,
}

/// A pipeline that a recording needs.
#[derive(Clone)]
pub struct KernelUse {
    pub kernel: Kernel,
    pub variant: Variant,
    /// Launched by a transaction within the recording, that is, by another tunable.
    pub is_nested: bool,
    /// A tunable has other configurations to turn to, should it not compile.
    pub is_optional: bool,
}

pub(super) struct Frame {
    purpose: Purpose,
    first_serial: u64,
    ops: Vec<Op>,
    kernels: Vec<KernelUse>,
    launches: u64,
    made: Vec<HandleId>,
    /// Older handles that were disposed.
    hidden: Vec<HandleId>,
    /// Of the allocations made in the frame.
    bytes_held: u64,
    peak_bytes: u64,
}

impl Frame {
    fn new(purpose: Purpose, first_serial: u64) -> Frame {
        let (ops, kernels, made, hidden) = Default::default();
        Frame { purpose, first_serial, ops, kernels, launches: 0, made, hidden, bytes_held: 0, peak_bytes: 0 }
    }

    pub fn capture(&mut self, op: &Op, memory: &mut Memory) -> Result<()> {
        if self.purpose != Purpose::Rehearsal {
            let mut kept = op.clone();
            // The app may change its array once the call has returned.
            kept.for_each_payload(&mut |data| data.snapshot().map(|copy| *data = copy))?;
            kept.for_each_region(&mut |region, _| memory.bind(region.allocation));
            self.ops.push(kept);
        }
        if let Op::Launch(launch) = op {
            self.launches += 1;
            let (kernel, variant) = (launch.kernel.clone(), launch.variant);
            self.note_kernel(KernelUse { kernel, variant, is_nested: false, is_optional: false });
        }
        Ok(())
    }

    fn note_kernel(&mut self, used: KernelUse) {
        let is_same =
            |it: &&mut KernelUse| Rc::ptr_eq(&it.kernel.program, &used.kernel.program) && it.variant == used.variant;
        match self.kernels.iter_mut().rfind(is_same) {
            Some(known) => {
                known.is_nested &= used.is_nested;
                known.is_optional &= used.is_optional;
            }
            None => self.kernels.push(used),
        }
    }

    fn note_nested_kernels(&mut self, kernels: &[KernelUse]) {
        kernels.iter().for_each(|used| self.note_kernel(KernelUse { is_nested: true, ..used.clone() }));
    }

    pub fn note_new_handle(&mut self, handle: HandleId, new_bytes: u64) {
        self.made.push(handle);
        self.bytes_held += new_bytes;
        self.peak_bytes = self.peak_bytes.max(self.bytes_held);
    }

    /// A handle older than the frame is only hidden, so that it can come back.
    pub fn admits_disposal(&mut self, id: HandleId, serial: u64, memory: &mut Memory) -> bool {
        let Some(allocation) = memory.handle(id).map(|handle| handle.allocation) else { return false };
        if serial < self.first_serial {
            memory.set_hidden(id, true);
            self.hidden.push(id);
            return false;
        }
        let allocation = &memory[allocation];
        if allocation.owners == 1 && allocation.serial >= self.first_serial {
            self.bytes_held -= allocation.bytes;
        }
        true
    }
}

/// Operations that hold bindings on their allocations.
pub struct Ops {
    runtime: Runtime,
    pub list: Vec<Op>,
}

impl Ops {
    /// Each allocation is let go after its last use, so that a later operation can reuse its buffer.
    pub fn commit(mut self) -> Result<()> {
        self.runtime.alive()?.check_budget(&self.list, true)?;
        let mut outcome = Ok(());
        for op in self.list.drain(..) {
            outcome = outcome.and_then(|()| match &op {
                Op::ComputeOnHost(work) => self.runtime.compute_on_host(work),
                _ => self.runtime.alive()?.execute(&op),
            });
            let mut state = self.runtime.state();
            op.for_each_region(&mut |region, _| state.unbind(region.allocation));
        }
        outcome
    }
}

impl Drop for Ops {
    fn drop(&mut self) {
        for op in &self.list {
            op.for_each_region(&mut |region, _| self.runtime.state().unbind(region.allocation));
        }
    }
}

/// What a body did. Dropping it undoes that: its handles are disposed, and those that it disposed come back.
pub struct Recording {
    ops: Ops,
    frame: Frame,
}

impl Recording {
    pub fn launches(&self) -> u64 {
        self.frame.launches
    }

    pub fn peak_bytes(&self) -> u64 {
        self.frame.peak_bytes
    }

    pub fn kernels(&self) -> &[KernelUse] {
        &self.frame.kernels
    }

    pub fn with_optional_kernels(mut self) -> Recording {
        self.frame.kernels.iter_mut().for_each(|used| used.is_optional = true);
        self
    }

    /// The handles that the body made and did not dispose, in the order in which it made them.
    pub fn live_buffers(&self) -> Vec<Slice> {
        let memory = &self.ops.runtime.state().memory;
        self.frame.made.iter().filter_map(|&id| Some(memory.handle(id)?.range)).collect()
    }

    pub fn disposed_older_handles(&self) -> bool {
        !self.frame.hidden.is_empty()
    }

    pub fn take_ops(&mut self) -> Ops {
        Ops { runtime: self.ops.runtime.clone(), list: std::mem::take(&mut self.ops.list) }
    }

    /// Passes the work to the enclosing recording, or else to the stream.
    pub fn commit(mut self) -> Result<()> {
        let runtime = self.ops.runtime.clone();
        let is_outermost = runtime.alive()?.frames.is_empty();
        if is_outermost {
            self.take_ops().commit()?;
        }
        let (state, inner) = (&mut *runtime.state(), &mut self.frame);
        if let Some(outer) = state.frames.last_mut() {
            if outer.purpose != Purpose::Rehearsal {
                outer.ops.append(&mut self.ops.list);
            }
            outer.note_nested_kernels(&inner.kernels);
            outer.launches += inner.launches;
            outer.made.append(&mut inner.made);
            outer.peak_bytes = outer.peak_bytes.max(outer.bytes_held + inner.peak_bytes);
            outer.bytes_held += inner.bytes_held;
        }
        inner.made.clear();
        for id in std::mem::take(&mut inner.hidden) {
            state.memory.set_hidden(id, false);
            state.dispose_handle(id);
        }
        Ok(())
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let mut state = self.ops.runtime.state();
        self.frame.made.iter().for_each(|&id| state.remove_handle(id));
        self.frame.hidden.iter().for_each(|&id| state.memory.set_hidden(id, false));
    }
}

impl State {
    pub(super) fn is_rehearsing(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.purpose, Purpose::Rehearsal | Purpose::TuningRehearsal))
    }

    pub(super) fn check_not_recording(&self, call: &str) -> Result<()> {
        if self.is_rehearsing() {
            let skipped = self.frames.iter().rev().find_map(|frame| frame.kernels.last());
            let skipped = skipped.map(|it| format!(", such as kernel \"{}\"", it.kernel.label)).unwrap_or_default();
            fail!(NotExecuted, "cannot {call} in a rehearsal, which executes nothing{skipped}");
        }
        if !self.frames.is_empty() {
            fail!(InvalidArgument, "cannot {call} in a tunable's `run`, which only records work");
        }
        Ok(())
    }
}

impl Runtime {
    pub fn record(&self, purpose: Purpose, body: &mut dyn FnMut() -> Result<()>) -> Result<Recording> {
        let frame = Frame::new(purpose, self.alive()?.memory.next_serial);
        self.state().frames.push(frame);
        let outcome = self.nested(body);
        let mut frame = self.state().frames.pop().unwrap_or_else(|| Frame::new(purpose, 0));
        let recording = Recording { ops: Ops { runtime: self.clone(), list: std::mem::take(&mut frame.ops) }, frame };
        outcome.map(|()| recording)
    }

    /// Takes bindings for operations whose allocations are all still held by something.
    pub fn bind(&self, list: Vec<Op>) -> Ops {
        let memory = &mut self.state().memory;
        list.iter().for_each(|op| op.for_each_region(&mut |region, _| memory.bind(region.allocation)));
        Ops { runtime: self.clone(), list }
    }

    /// The innermost recording that is more than a transaction.
    pub fn recording_purpose(&self) -> Option<Purpose> {
        let frames = &self.state().frames;
        frames.iter().map(|frame| frame.purpose).rfind(|&purpose| purpose != Purpose::Transaction)
    }

    pub fn check_not_recording(&self, call: &str) -> Result<()> {
        self.alive()?.check_not_recording(call)
    }

    /// Visits the operations that the recordings under way hold back, the latest first.
    pub fn for_each_held_back(&self, visit: &mut dyn FnMut(&Op)) {
        self.state().frames.iter().rev().flat_map(|frame| frame.ops.iter().rev()).for_each(visit);
    }

    /// Has a rehearsal under way compile these too, though its body did not get to launch them.
    pub fn note_kernels(&self, kernels: &[KernelUse]) {
        if let Some(frame) = self.state().frames.last_mut() {
            frame.note_nested_kernels(kernels);
        }
    }
}
