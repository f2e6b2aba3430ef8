//! What the runtime does so that the CPU backend can find faults. On other backends none of this does anything.
//!
//! That backend gets each launch's commands at once, while the batch, its locks and its counts go on as they would on a
//! GPU. So a launch has an outcome of its own, which spoils nothing else in its batch.

use super::{Runtime, State};
use crate::cause::Cause;
use crate::command::{Span, round_to_word};
use crate::data::{DType, Slice};
use crate::error::{Error, Result};
use crate::kernel::Launch;
use crate::kernel_fault::{FaultKind, FaultPlace, KernelFault};
use crate::memory::{AllocationId, Region};

/// What lies past a count in a new result. It is huge as a u32 and as an f32, so it stands out if a later call forgets
/// the count.
const UNSPECIFIED: u32 = 0xfefe_fefe;

/// Whether an allocation that is first filled with this word counts as written. Poison does not, as it only stands for
/// stale data.
pub(super) fn counts_as_written(first_word: Option<u32>) -> bool {
    matches!(first_word, Some(0 | UNSPECIFIED))
}

impl Runtime {
    /// For a result whose end is left unspecified. The app may read all of it, so none of it is marked as unwritten.
    pub fn allocate_partly_written(&self, dtype: DType, length: u64) -> Result<Slice> {
        let slice = self.allocate(dtype, length, false)?;
        let mut state = self.state();
        if state.properties.is_cpu() {
            let allocation = state.memory.resolve(&slice)?.allocation;
            state.memory[allocation].first_word = Some(UNSPECIFIED);
        }
        Ok(slice)
    }
}

impl State {
    /// Has the CPU backend run the launch, whose dispatches have just been recorded. Gives its outcome, unless that is
    /// a success.
    pub(super) fn run_checked(&mut self, launch: &Launch) -> Option<Cause> {
        if !self.properties.is_cpu() {
            return None;
        }
        // A launch on data that is spoiled already could only bury the first failure under faults of its own.
        let mut causes =
            launch.buffers().filter_map(|(_, used)| self.memory[used.region.allocation].lineage.cause.as_ref());
        if !causes.any(Cause::is_doomed) {
            self.stream.backend().begin_launch(&launch.kernel.label);
        }
        self.stream.hand_over();
        let outcome = self.stream.backend().end_launch()?;
        self.stream.watch(outcome.clone());
        Some(outcome)
    }

    fn tracks_unwritten(&mut self, id: AllocationId) -> bool {
        self.properties.is_cpu() && self.stream.backend().tracks_unwritten() && self.memory[id].texture.is_none()
    }

    /// Tells the backend that nothing has written the allocation, as after `empty`.
    pub(super) fn mark_unwritten(&mut self, id: AllocationId) {
        let bytes = self.memory[id].bytes;
        if self.tracks_unwritten(id)
            && bytes > 0
            && let Some(buffer) = self.memory[id].buffer.clone()
        {
            // What has been recorded for the buffer's last user must take effect first.
            self.stream.hand_over();
            self.stream.backend().mark_unwritten(&Span { buffer, offset: 0, size: round_to_word(bytes) }, bytes);
        }
    }

    /// The fault of reading the region, if there is one. All work must have been submitted.
    pub(super) fn unwritten_read(&mut self, region: &Region) -> Option<Error> {
        if !self.tracks_unwritten(region.allocation) {
            return None;
        }
        let first = match &self.memory[region.allocation] {
            allocation if allocation.buffer.is_none() => (!counts_as_written(allocation.first_word)).then_some(0),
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
