//! Running code with its operations held back as a list, to be committed, replayed elsewhere, or undone.

use super::frame::Frame;
use super::{KernelUse, Op, Purpose, Runtime, State};
use crate::data::Slice;
use crate::error::Result;
use crate::{error, fail};

/// Operations that hold bindings on their allocations.
pub struct Ops {
    runtime: Runtime,
    pub list: Vec<Op>,
}

impl Ops {
    pub fn commit(mut self) -> Result<()> {
        self.runtime.execute_all(&mut self.list)
    }
}

impl Drop for Ops {
    fn drop(&mut self) {
        self.list.drain(..).for_each(|op| self.runtime.state().let_go_of(op));
    }
}

/// What a body did. Dropping it undoes that: its handles are disposed, and those that it disposed come back.
pub struct Recording {
    runtime: Runtime,
    /// It is taken only when the recording is dropped.
    frame: Option<Box<Frame>>,
}

impl Recording {
    fn frame(&self) -> &Frame {
        self.frame.as_ref().expect("a recording has its frame until it is dropped")
    }

    fn parts(&mut self) -> (&Runtime, &mut Frame) {
        (&self.runtime, self.frame.as_mut().expect("a recording has its frame until it is dropped"))
    }

    pub fn launches(&self) -> u64 {
        self.frame().launches
    }

    pub fn peak_bytes(&self) -> u64 {
        self.frame().peak_bytes
    }

    pub fn kernels(&self) -> &[KernelUse] {
        &self.frame().kernels
    }

    pub fn with_optional_kernels(mut self) -> Recording {
        self.parts().1.kernels.iter_mut().for_each(|used| used.is_optional = true);
        self
    }

    pub(super) fn without_launches(mut self) -> Recording {
        self.parts().1.launches = 0;
        self
    }

    /// The handles that the body made and did not dispose, in the order in which it made them.
    pub fn live_buffers(&self) -> Vec<Slice> {
        let memory = &self.runtime.state().memory;
        self.frame().made.iter().filter_map(|&id| Some(memory.handle(id)?.range)).collect()
    }

    pub fn disposed_older_handles(&self) -> bool {
        !self.frame().hidden.is_empty()
    }

    pub fn take_ops(&mut self) -> Ops {
        let (runtime, frame) = self.parts();
        Ops { runtime: runtime.clone(), list: std::mem::take(&mut frame.ops) }
    }

    /// Passes the work to the enclosing recording, or else to the stream.
    pub fn commit(mut self) -> Result<()> {
        let (runtime, frame) = self.parts();
        runtime.alive()?.frames.last().map_or(Ok(()), |outer| outer.check_room(frame.ops.len()))?;
        let is_nested = runtime.alive()?.frames.last_mut().map(|outer| outer.absorb(frame)).is_some();
        if !is_nested {
            runtime.execute_all(&mut frame.ops)?;
            frame.made.clear();
        }
        for id in frame.hidden.drain(..) {
            let mut state = runtime.state();
            state.memory.set_hidden(id, false);
            state.dispose_handle(id);
        }
        Ok(())
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let (mut state, Some(mut frame)) = (self.runtime.state(), self.frame.take()) else { return };
        frame.made.iter().for_each(|&id| state.remove_handle(id));
        frame.hidden.iter().for_each(|&id| state.memory.set_hidden(id, false));
        while let Some(op) = frame.ops.pop() {
            state.let_go_of(op);
        }
        state.spares.keep_frame(frame);
    }
}

impl State {
    /// Gives the operation to the innermost recording.
    pub(super) fn hold_back(&mut self, op: Op) -> Result<()> {
        if let Op::Launch(launch) = &op
            && let Some((place, ..)) = launch.app_textures().next()
            && self.is_capturing()
        {
            let (name, advice) = (launch.name_of(place), "use a DeviceTexture, from `texture` or `wrap`");
            let refusal =
                error!(InvalidArgument, "argument \"{name}\": a graph cannot keep the app's own object; {advice}");
            return Err(launch.kernel.blame(refusal));
        }
        self.frames.last_mut().map_or(Ok(()), |frame| frame.add(op, &mut self.memory))
    }

    /// Whether work that is recorded now ends up in a graph.
    fn is_capturing(&self) -> bool {
        let mut purposes = self.frames.iter().map(|frame| frame.purpose);
        purposes.rfind(|&purpose| purpose != Purpose::Transaction) == Some(Purpose::Capture)
    }

    /// Gives up the bindings that a recorded operation holds.
    pub(super) fn let_go_of(&mut self, op: Op) {
        op.for_each_region(|region, _| self.unbind(region.allocation));
        self.spares.keep_op(op);
    }

    fn is_rehearsing(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.purpose, Purpose::Rehearsal | Purpose::TuningRehearsal))
    }

    pub(super) fn check_not_recording(&self, call: &str) -> Result<()> {
        if self.is_rehearsing() {
            let skipped = self.frames.iter().rev().find_map(|frame| frame.kernels.last());
            let skipped = skipped.map(|it| format!(", such as kernel \"{}\"", it.kernel.label)).unwrap_or_default();
            fail!(NotExecuted, "cannot {call} in a rehearsal, which executes nothing{skipped}");
        }
        if self.is_capturing() {
            fail!(InvalidArgument, "cannot {call} in the body of `capture`, which only records work");
        }
        if !self.frames.is_empty() {
            fail!(InvalidArgument, "cannot {call} in a tunable's `run`, which only records work");
        }
        Ok(())
    }
}

impl Runtime {
    /// Runs `body` with its operations held back. If it fails, all that it did is undone.
    pub fn record(&self, purpose: Purpose, body: &mut dyn FnMut() -> Result<()>) -> Result<Recording> {
        {
            let state = &mut *self.alive()?;
            let mut frame = state.spares.frame();
            (frame.purpose, frame.first_serial) = (purpose, state.memory.next_serial);
            state.frames.push(frame);
        }
        let outcome = self.nested(body);
        let recording = Recording { runtime: self.clone(), frame: self.state().frames.pop() };
        outcome.map(|()| recording)
    }

    /// Empties `ops`, which hold bindings, unless `memoryLimit` refuses them. Each allocation is let go after its last
    /// use, so that a later operation can reuse its buffer.
    fn execute_all(&self, ops: &mut Vec<Op>) -> Result<()> {
        self.alive()?.check_budget(ops, true)?;
        let mut outcome = Ok(());
        for op in ops.drain(..) {
            outcome = outcome.and_then(|()| self.execute_one(&op));
            self.state().let_go_of(op);
        }
        outcome
    }

    pub(super) fn execute_one(&self, op: &Op) -> Result<()> {
        match op {
            Op::ComputeOnHost(work) => self.compute_on_host(work),
            _ => self.alive()?.execute(op),
        }
    }

    /// Takes bindings for operations whose allocations are all still held by something.
    pub fn bind(&self, list: Vec<Op>) -> Ops {
        let memory = &mut self.state().memory;
        list.iter().for_each(|op| op.for_each_region(|region, _| memory.bind(region.allocation)));
        Ops { runtime: self.clone(), list }
    }

    /// The innermost recording whose work will not be executed for the app: a rehearsal, or the tuner's.
    pub fn recording_purpose(&self) -> Option<Purpose> {
        let frames = &self.state().frames;
        frames.iter().map(|frame| frame.purpose).rfind(|it| !matches!(it, Purpose::Transaction | Purpose::Capture))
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
