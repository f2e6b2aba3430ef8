//! The batch of commands on its way to the backend.

mod buffers;
mod chores;
mod failures;
mod in_flight;
mod kept;
mod observe;
mod parameters;
mod policy;
mod readback;
mod texels;
mod trace;
mod transfer;
mod upload_ring;

pub use chores::Chore;
pub(crate) use kept::KeptCommands;
pub(crate) use parameters::MAX_STAGED_BYTES;
pub use policy::{FlushCause, FlushPolicy, Flushes};
pub(crate) use readback::Readback;
pub use trace::{Event, TraceEntry};
pub(crate) use transfer::MAX_STAGED_FILL;
pub(crate) use upload_ring::UploadRing;

use crate::backend::{Backend, Interval, Timing};
use crate::cause::{Cause, Task, Verdict};
use crate::command::{Bound, Command, Dispatch, Usage};
use crate::device::{Limit, Properties};
use crate::memory::Pool;
use failures::Failures;
use in_flight::InFlight;
use parameters::Parameters;
use policy::{MOST_LAUNCHES, Tally, bound_bytes};
use std::rc::Rc;
use trace::Traces;
use upload_ring::UploadTurns;

/// The pool also ages after this many submits, for a loop that never lets the host's timer fire.
const SUBMITS_PER_AGEING: u64 = 1024;

/// One invalid command voids its whole submit, so work that may be invalid shares a batch only with its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BatchKind {
    /// Work that is known to be valid.
    Shared,
    /// Launches of the pipeline with this id, which the device has not yet accepted.
    NewPipeline(u64),
    /// One use of the app's own textures or buffers.
    AppObjects,
}

/// The tuner's work is timed, and stays out of the app's traces and out of `sync`.
#[derive(Default)]
pub(crate) struct PrivateWork {
    pub timings: Vec<Task<Vec<Interval>>>,
    pub outcomes: Vec<Cause>,
}

pub(crate) struct Stream {
    backend: Box<dyn Backend>,
    pool: Pool,
    policy: FlushPolicy,
    memory_limit: u64,
    ask: Rc<dyn Fn(Chore)>,
    has_asked_to_flush: bool,
    has_asked_to_age: bool,

    commands: Vec<Command>,
    /// The batch's outcome, from its first command on.
    batch: Option<(Cause, Verdict)>,
    kind: BatchKind,
    tally: Tally,
    parameters: Parameters,
    /// Empty lists from submitted dispatches, so that a launch allocates none.
    spare_resources: Vec<Vec<Bound>>,
    /// Where commands go instead, between `begin_keeping` and `end_keeping`.
    kept: Option<Vec<Command>>,

    in_flight: InFlight,
    upload_turns: UploadTurns,
    failures: Failures,
    traces: Traces,
    private: Option<PrivateWork>,
    launches: u64,
    flushes: Flushes,
}

impl Stream {
    pub fn new(backend: Box<dyn Backend>, policy: FlushPolicy, memory_limit: u64, ask: Rc<dyn Fn(Chore)>) -> Stream {
        Stream {
            backend,
            pool: Pool::default(),
            policy,
            memory_limit,
            ask,
            has_asked_to_flush: false,
            has_asked_to_age: false,
            commands: Vec::new(),
            batch: None,
            kind: BatchKind::Shared,
            tally: Tally::default(),
            parameters: Parameters::default(),
            spare_resources: Vec::new(),
            in_flight: InFlight::default(),
            upload_turns: UploadTurns::default(),
            kept: None,
            failures: Failures::default(),
            traces: Traces::default(),
            private: None,
            launches: 0,
            flushes: Flushes::default(),
        }
    }

    pub fn backend(&mut self) -> &mut dyn Backend {
        &mut *self.backend
    }

    /// Gives back the backend that was in use.
    pub fn replace_backend(&mut self, backend: Box<dyn Backend>) -> Box<dyn Backend> {
        std::mem::replace(&mut self.backend, backend)
    }

    /// Call this for the first device, and again for each that replaces it.
    pub fn adapt_to(&mut self, device: &Properties) {
        self.pool.set_largest_buffer(device.limits[Limit::BufferSize]);
        self.policy.is_on_desktop_gpu = device.is_desktop_gpu();
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    pub fn pending_launches(&self) -> u64 {
        self.tally.launches
    }

    pub fn launches(&self) -> u64 {
        self.launches
    }

    pub fn flushes(&self) -> Flushes {
        self.flushes
    }

    /// An empty list for a dispatch's resources.
    pub fn new_resource_list(&mut self) -> Vec<Bound> {
        self.spare_resources.pop().unwrap_or_default()
    }

    /// Submits the batch so far unless it is of this kind. Staged parameters do not outlast a submit, so call this
    /// before `stage`.
    pub fn join_batch(&mut self, kind: BatchKind) {
        // A measurement fails or succeeds as a whole, and a submit for each of its launches would take far longer.
        let kind = if kind == BatchKind::AppObjects && self.private.is_some() { BatchKind::Shared } else { kind };
        if kind != self.kind && self.batch.is_some() {
            self.submit(if kind == BatchKind::AppObjects { FlushCause::Foreign } else { FlushCause::NewPipeline });
        }
        self.kind = kind;
    }

    /// The outcome of the batch being recorded.
    pub fn batch(&mut self) -> &Cause {
        &self.batch.get_or_insert_with(Cause::pending).0
    }

    pub fn record(&mut self, command: Command) {
        if let Some(kept) = &mut self.kept {
            return kept.push(command);
        }
        let batch = &self.batch.get_or_insert_with(Cause::pending).0;
        let mut bytes = 0;
        command.for_each_span(|span| {
            bytes += bound_bytes(span);
            if span.buffer.usage == Usage::Storage && self.pool.lock(&span.buffer) {
                batch.depend_on(&span.buffer.creation);
            }
        });
        if let Command::Dispatch(dispatch) = &command {
            batch.depend_on(&dispatch.pipeline.compilation);
            self.tally.bound_bytes += bytes;
        }
        self.commands.push(command);
    }

    pub fn count_launch(&mut self) {
        self.launches += 1;
        self.tally.launches += 1;
    }

    /// Thresholds are checked between operations, never inside one.
    pub fn end_operation(&mut self) {
        if self.kind == BatchKind::AppObjects {
            self.submit(FlushCause::Foreign);
        } else if self.private.is_some() {
            // A measurement is one submit, and the tuner makes it.
        } else if let Some(cause) = self.threshold_reached() {
            self.submit(cause);
        } else if self.has_work() {
            self.ask_to_flush();
        }
    }

    fn has_work(&self) -> bool {
        self.kept.is_none() && (self.batch.is_some() || self.tally.uploaded_bytes > 0)
    }

    pub fn submit(&mut self, cause: FlushCause) {
        if !self.has_work() {
            return;
        }
        self.hand_over();
        if self.kind == BatchKind::AppObjects || self.private.is_some() || self.pool.has_locked_wrapped() {
            // The backend may now have bind groups that keep the app's objects alive.
            self.ask_to_age();
        }
        self.pool.unlock_all(&mut *self.backend);
        for page in self.parameters.take_pages() {
            self.recycle(page);
        }
        if let Some((batch, verdict)) = self.batch.take() {
            verdict.settle(Ok(()));
            self.watch(batch);
        }
        let full_batches = if cause == FlushCause::Launches { self.tally.full_batches.saturating_add(1) } else { 0 };
        self.tally = Tally { full_batches, ..Tally::default() };
        self.kind = BatchKind::Shared;
        self.flushes.count(cause);
        self.count_in_flight(cause);
        self.trace(|| Event::Submit(cause));
        if self.flushes.total().is_multiple_of(SUBMITS_PER_AGEING) {
            self.pool.age(&mut *self.backend);
        }
    }

    /// Gives the backend the commands so far. Alone, this lets a dry run look at contents while the batch, its locks
    /// and its counts go on as they would on a GPU.
    pub fn hand_over(&mut self) {
        let written = self.parameters.write_out(&mut *self.backend);
        let timing = match self.private {
            Some(_) => Timing::EachPass,
            None if self.traces.is_active() => Timing::EachDispatch,
            None => Timing::Off,
        };
        let (execution, verdict) = Cause::pending();
        if let Some((batch, _)) = &self.batch {
            batch.depend_on(&execution);
        }
        if written.is_err() {
            verdict.settle(written);
        } else if let Some(intervals) = self.backend.submit(&self.commands, timing, verdict) {
            match &mut self.private {
                Some(work) => work.timings.push(intervals),
                None => self.traces.expect(intervals, &self.commands),
            }
        }
        self.traces.forget_positions();
        for command in &mut self.commands {
            if let Command::Dispatch(Dispatch { resources, .. }) = command
                && self.spare_resources.len() < MOST_LAUNCHES as usize
            {
                resources.clear();
                self.spare_resources.push(std::mem::take(resources));
            }
        }
        self.commands.clear();
    }

    /// Drops recorded work and destroys every buffer.
    pub fn abandon(&mut self) {
        self.commands.clear();
        self.batch = None;
        self.kind = BatchKind::Shared;
        self.tally = Tally::default();
        self.parameters = Parameters::default();
        self.in_flight = InFlight::default();
        self.failures = Failures::default();
        self.traces.forget_positions();
        self.pool.clear(&mut *self.backend);
        self.backend.abandon();
    }
}
