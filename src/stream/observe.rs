//! Who is told about the stream's work: `sync`, the traces under way, or the tuner alone.

use super::{Event, FlushCause, PrivateWork, Stream, TraceEntry};
use crate::cause::{Cause, Task};
use crate::error::Error;
use std::rc::Rc;

impl Stream {
    /// Has a failure of `cause` reported, even if nothing reads the data that it spoils.
    pub fn watch(&mut self, cause: Cause) {
        match &mut self.private {
            Some(work) => work.outcomes.push(cause),
            None => self.failures.watch(cause),
        }
    }

    /// The watched work whose outcome is still to come.
    pub fn outstanding(&self) -> Vec<Cause> {
        self.failures.outstanding()
    }

    /// The first failure that the app has not been told about.
    pub fn report_failure(&mut self) -> Option<Error> {
        self.failures.report_first()
    }

    pub fn begin_trace(&mut self) -> u32 {
        self.submit(FlushCause::Trace);
        self.traces.start()
    }

    /// Lists an operation in the traces under way. A launch is listed before its dispatches are recorded.
    pub fn trace(&mut self, event: impl FnOnce() -> Event) {
        if self.traces.is_active() && self.private.is_none() {
            self.traces.add(event(), self.backend.now(), self.commands.len());
        }
    }

    pub fn end_trace(&mut self, id: u32) -> Task<Vec<Rc<TraceEntry>>> {
        self.submit(FlushCause::Trace);
        self.traces.end(id)
    }

    pub fn begin_private(&mut self) {
        self.submit(FlushCause::Tuning);
        self.private = Some(PrivateWork::default());
    }

    pub fn end_private(&mut self) -> PrivateWork {
        self.submit(FlushCause::Tuning);
        self.private.take().unwrap_or_default()
    }
}
