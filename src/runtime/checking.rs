//! What the CPU backend needs to be told so that it can find faults: where each launch begins, and when a buffer
//! begins a new life with contents that nothing has written. On other backends none of this does anything.

use super::State;
use crate::cause::Cause;
use crate::command::{CheckedLaunch, Command, Span};
use crate::error::Error;
use crate::kernel::Launch;
use crate::kernel_fault::{FaultKind, FaultPlace, KernelFault};
use crate::memory::{AllocationId, Region};
use std::rc::Rc;

impl State {
    /// Gives the launch's own outcome. It comes just before the launch's dispatches.
    pub(super) fn begin_checked_launch(&mut self, launch: &Launch) -> Option<Cause> {
        if !self.properties.is_cpu() {
            return None;
        }
        let (outcome, verdict) = Cause::pending();
        self.stream.record(Command::BeginLaunch(Rc::new(CheckedLaunch::new(&launch.kernel.label, verdict))));
        self.stream.watch(outcome.clone());
        Some(outcome)
    }

    fn tracks_unwritten(&mut self, id: AllocationId) -> bool {
        self.properties.is_cpu() && self.stream.backend().tracks_unwritten() && self.memory[id].texture.is_none()
    }

    /// For an allocation that begins as `empty` leaves it. Poison is no more written than stale data is.
    pub(super) fn mark_unwritten(&mut self, id: AllocationId) {
        let bytes = self.memory[id].bytes;
        if self.tracks_unwritten(id)
            && bytes > 0
            && let Some(buffer) = self.memory[id].buffer.clone()
        {
            let span = Span { buffer, offset: 0, size: bytes.next_multiple_of(4) };
            // A command would lock the buffer, and so change what the pool and later uploads do.
            if span.buffer.is_locked.get() {
                self.stream.record(Command::MarkUnwritten { span, bytes });
            } else {
                self.stream.backend().mark_unwritten(&span, bytes);
            }
        }
    }

    /// The fault of reading the region, if there is one. All work must have been submitted.
    pub(super) fn unwritten_read(&mut self, region: &Region) -> Option<Error> {
        if !self.tracks_unwritten(region.allocation) {
            return None;
        }
        let first = match &self.memory[region.allocation] {
            allocation if allocation.buffer.is_none() => (!allocation.starts_zeroed()).then_some(0),
            _ => {
                let span = self.span_of(region);
                self.stream.backend().first_unwritten(&span)
            }
        };
        let index = first.filter(|&byte| byte < region.bytes)? / region.dtype.size();
        let length = region.bytes / region.dtype.size();
        let name = region.label.as_ref().map_or("the buffer".into(), |label| format!("\"{label}\""));
        Some(Error::kernel_faults(vec![KernelFault {
            message: format!(
                "uninitialized in a read: nothing has written element {index} of the {length} in {name} since `empty` \
                 made it"
            ),
            variable: region.label.as_deref().map(String::from),
            index: Some(index as i64),
            length: Some(length),
            ..KernelFault::new(FaultKind::Uninitialized, FaultPlace::default())
        }]))
    }
}
