//! Commands that are recorded once and put into many batches, for graphs.

use super::parameters::Parameters;
use super::policy::{Tally, bound_bytes};
use super::trace::Traces;
use super::{BatchKind, Stream};
use crate::cause::{Cause, Verdict};
use crate::command::{Command, Dispatch, GpuBuffer, Pipeline, Sequence, Usage};
use crate::error::Result;
use rustc_hash::FxHashSet;
use std::mem::{replace, take};
use std::rc::Rc;

#[derive(Default)]
pub struct KeptCommands {
    commands: Vec<Command>,
    /// These and the pipelines are listed once each, however many commands use them.
    buffers: Vec<Rc<GpuBuffer>>,
    pipelines: Vec<Rc<Pipeline>>,
    launches: u64,
    bound_bytes: u64,
}

/// The batch that was under way when the keeping began.
pub struct Suspended {
    batch: Option<(Cause, Verdict)>,
    kind: BatchKind,
    tally: Tally,
    parameters: Parameters,
    traces: Traces,
    launches: u64,
}

impl Stream {
    /// Until `end_keeping`, commands are set aside for `take_kept`. Nothing is locked, traced, counted or submitted,
    /// and no storage buffer may be acquired.
    pub fn begin_keeping(&mut self) -> Suspended {
        self.kept = Some(Vec::new());
        Suspended {
            batch: self.batch.take(),
            kind: self.kind,
            tally: take(&mut self.tally),
            parameters: replace(&mut self.parameters, Parameters::for_keeping()),
            traces: take(&mut self.traces),
            launches: self.launches,
        }
    }

    /// Gives the pages that hold the kept commands' parameters, for `release_pages`, and whether they were uploaded.
    pub fn end_keeping(&mut self, suspended: Suspended) -> (Vec<Rc<GpuBuffer>>, Result<()>) {
        let Suspended { batch, kind, tally, parameters, traces, launches } = suspended;
        let mut own = replace(&mut self.parameters, parameters);
        (self.kept, self.batch, self.kind, self.tally) = (None, batch, kind, tally);
        (self.traces, self.launches) = (traces, launches);
        let uploaded = own.write_out(&mut *self.backend);
        (own.take_pages().collect(), uploaded)
    }

    /// The commands since the last call, with each run of dispatches made ready by the backend.
    pub fn take_kept(&mut self) -> KeptCommands {
        let mut kept = KeptCommands { launches: take(&mut self.tally).launches, ..KeptCommands::default() };
        let (mut buffers, mut pipelines, mut run) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for command in self.kept.replace(Vec::new()).unwrap_or_default() {
            command.for_each_span(|span| {
                kept.buffers.extend(buffers.insert(span.buffer.id).then(|| span.buffer.clone()));
                kept.bound_bytes += if matches!(command, Command::Dispatch(_)) { bound_bytes(span) } else { 0 };
            });
            if let Command::Dispatch(dispatch) = command {
                kept.pipelines.extend(pipelines.insert(dispatch.pipeline.id).then(|| dispatch.pipeline.clone()));
                run.push(dispatch);
            } else {
                kept.commands.extend(self.sequence_of(take(&mut run)).into_iter().chain([command]));
            }
        }
        kept.commands.extend(self.sequence_of(run));
        kept
    }

    fn sequence_of(&mut self, dispatches: Vec<Dispatch>) -> Option<Command> {
        let prepared = (!dispatches.is_empty()).then(|| self.backend.prepare(&dispatches))?;
        Some(Command::Sequence(Rc::new(Sequence { dispatches, prepared })))
    }

    /// A trace lists and times each launch, and a pipeline that may be invalid needs a batch of its own. Both take
    /// operations one at a time.
    pub fn can_repeat(&self, kept: &KeptCommands) -> bool {
        !self.traces.is_active() && kept.pipelines.iter().all(|pipeline| pipeline.compilation.succeeded())
    }

    /// Records the commands, and gives the outcome of their batch unless there are none.
    pub fn repeat(&mut self, kept: &KeptCommands) -> Option<Cause> {
        if kept.commands.is_empty() {
            return None;
        }
        self.join_batch(BatchKind::Shared);
        let batch = self.batch().clone();
        for buffer in &kept.buffers {
            if buffer.usage == Usage::Parameters || self.pool.lock(buffer) {
                batch.depend_on(&buffer.creation);
            }
        }
        self.commands.extend_from_slice(&kept.commands);
        self.launches += kept.launches;
        self.tally.launches += kept.launches;
        self.tally.bound_bytes += kept.bound_bytes;
        Some(batch)
    }

    /// The batch under way may still read the pages, and an upload for their next user would overtake it.
    pub fn release_pages(&mut self, pages: Vec<Rc<GpuBuffer>>) {
        if self.batch.is_some() {
            self.parameters.release_after_submit(pages);
        } else {
            pages.into_iter().for_each(|page| self.recycle(page));
        }
    }
}
