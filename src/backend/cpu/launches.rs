//! Runs the dispatches of one launch.

use super::bindings::Loans;
use super::{CpuBackend, program_of};
use crate::backend::dry::state;
use crate::cause::{Cause, Verdict};
use crate::command::{Bound, Dispatch, Span, Workgroups};
use crate::device::Limit;
use crate::error::{Error, Result};
use crate::executor::{Grid, Launch, Print};
use crate::fail;
use crate::kernel_fault::{FaultKind, FaultPlace, KernelFault};
use std::rc::Rc;

/// Hands prints to the app, and then says whether that went well. It must wait with both until the runtime is idle.
pub type Printer = Rc<dyn Fn(Vec<Print>, Verdict)>;

pub struct LaunchUnderWay {
    label: Rc<str>,
    running: Option<Launch>,
    /// A failure here keeps the launch's other dispatches from running. The kernel's faults do not.
    outcome: Result<()>,
}

impl LaunchUnderWay {
    pub fn new(label: &Rc<str>) -> LaunchUnderWay {
        LaunchUnderWay { label: label.clone(), running: None, outcome: Ok(()) }
    }

    pub fn end(self, printer: &Printer) -> Option<Cause> {
        let (prints, faults) = self.running.map_or((Vec::new(), Ok(())), Launch::finish);
        let failure = self.outcome.and(faults).err().map(Cause::failed);
        let printing = (!prints.is_empty()).then(|| {
            let (printing, verdict) = Cause::pending();
            printer(prints, verdict);
            printing
        });
        Cause::join(failure.iter().chain(&printing))
    }
}

impl CpuBackend {
    pub(super) fn dispatch(&mut self, dispatch: &Dispatch) {
        let Some(mut launch) = self.launch.take() else { return };
        if launch.outcome.is_ok() {
            launch.outcome = self.run(dispatch, &mut launch);
        }
        self.launch = Some(launch);
    }

    fn run(&mut self, dispatch: &Dispatch, launch: &mut LaunchUnderWay) -> Result<()> {
        let (program, offsets_grid) = program_of(&dispatch.pipeline)?;
        let label = &launch.label;
        // Where the grid is a count, a kernel of ours has come first. The only fault that it can have is the count's.
        if let Some(counter) = launch.running.take_if(|running| !running.runs(&program)) {
            counter.finish().1.map_err(|_| unwritten_grid(label))?;
        }
        let mut grid = Grid::of(match &dispatch.workgroups {
            Workgroups::Direct(counts) => *counts,
            Workgroups::Indirect(counts) => self.indirect_counts(counts, label)?,
        });
        if let (true, Some(Bound::Buffer { span, .. })) = (offsets_grid, dispatch.resources.last()) {
            (grid.origin, grid.whole) = (three_words(span, 0)?, three_words(span, 16)?);
        }
        let running = launch.running.get_or_insert_with(|| Launch::new(label, program, self.settings));
        let mut loans = Loans::new(dispatch, &mut self.unwritten);
        loans.take().and_then(|resources| running.dispatch(resources, grid))
    }

    /// A GPU would skip a dispatch with too many workgroups and say nothing, which is just what a test should find.
    fn indirect_counts(&self, span: &Span, kernel: &Rc<str>) -> Result<[u32; 3]> {
        if self.unwritten.first_in(&span.part(0, 12)).is_some() {
            return Err(unwritten_grid(kernel));
        }
        let (counts, most) = (three_words(span, 0)?, self.device.limits[Limit::WorkgroupsPerDimension]);
        if counts.iter().any(|&count| u64::from(count) > most) {
            fail!(
                Limit,
                "kernel \"{kernel}\": the indirect grid {counts:?} is over the limit maxComputeWorkgroupsPerDimension \
                 of {most}, so a GPU would run none of it"
            );
        }
        Ok(counts)
    }
}

fn unwritten_grid(kernel: &Rc<str>) -> Error {
    let place = FaultPlace { kernel: kernel.clone(), ..FaultPlace::default() };
    let message = format!("uninitialized in kernel \"{kernel}\": nothing has written the buffer that gives its grid");
    Error::kernel_faults(vec![KernelFault { message, ..KernelFault::new(FaultKind::Uninitialized, place) }])
}

fn three_words(span: &Span, offset: u64) -> Result<[u32; 3]> {
    let buffer = state(&span.buffer)?;
    Ok([0, 4, 8].map(|word| u32::from_le_bytes(buffer.contents.word_at(span.offset + offset + word))))
}
