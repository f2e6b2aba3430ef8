//! Launching a graph: into the recording under way, or else into the stream.

use super::Graph;
use crate::cause::Cause;
use crate::data::{DType, HandleId};
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::{AllocationId, Ownership};
use crate::runtime::{Runtime, State};
use rustc_hash::FxHashMap;

impl Runtime {
    pub fn launch_graph(&self, name: HandleId) -> Result<()> {
        // A stand-in is the app's code, and may call back in. So the graph is out of the table while it runs.
        let mut graph = self.alive()?.take_graph(name)?;
        let outcome = self.launch_taken(&mut graph);
        let state = &mut *self.state();
        if state.memory.contains(name) {
            state.graphs.insert(name, graph);
        } else {
            state.end_graph(graph);
        }
        outcome
    }

    fn launch_taken(&self, graph: &mut Graph) -> Result<()> {
        if let Some(failure) = graph.kernels.iter().find_map(|it| it.kernel.program.known_failure(it.variant)) {
            return Err(failure.reported());
        }
        if !self.state().frames.is_empty() {
            return self.state().record_graph(graph);
        }
        self.state().make_ready(graph)?;
        self.run_steps(graph)
    }

    fn run_steps(&self, graph: &Graph) -> Result<()> {
        for step in graph.lowered.iter().flat_map(|lowered| &lowered.steps) {
            let mut state = self.alive()?;
            match &step.kept {
                Some((commands, flow)) if state.stream.can_repeat(commands) => {
                    let batch = state.stream.repeat(commands);
                    flow.apply(&mut state.memory, batch.as_ref());
                    state.stream.end_operation();
                }
                _ => {
                    drop(state);
                    for place in step.ops.clone() {
                        let executed = self.execute_one(&graph.ops[place]);
                        executed.inspect_err(|failure| self.state().stop_halfway(graph, place, failure))?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl State {
    fn take_graph(&mut self, name: HandleId) -> Result<Box<Graph>> {
        let Some(handle) = self.memory.handle(name) else { fail!(Disposed, "the graph is disposed") };
        if !self.memory.is_of_current_device(&self.memory[handle.allocation]) {
            fail!(DeviceLost, "the graph was on a device that is gone; capture it again");
        }
        let Some(graph) = self.graphs.remove(&name) else {
            fail!(InvalidArgument, "a stand-in cannot launch the graph that it is part of");
        };
        Ok(graph)
    }

    /// Gives the graph its memory and its commands, unless it has them. A refusal changes no contents.
    fn make_ready(&mut self, graph: &mut Graph) -> Result<()> {
        match &graph.lowered {
            Some(lowered) if self.is_current(lowered) => self.make_room(lowered.borrowed_bytes),
            _ => {
                self.forget_lowering(graph);
                graph.lowered = Some(self.lower(graph)?);
                Ok(())
            }
        }
    }

    /// The operation at `place` has failed, because a stand-in threw or an upload was refused. The app cannot know how
    /// far the launch came, so all that it has changed takes on the failure.
    fn stop_halfway(&mut self, graph: &Graph, place: usize, failure: &Error) {
        let cause = Cause::failed(failure.clone());
        // A temporary may have used a result's memory by now.
        self.spoil_results(graph, &cause);
        for op in &graph.ops[..place] {
            op.for_each_region(|region, is_written| {
                if is_written {
                    self.memory[region.allocation].lineage.add(&cause);
                }
            });
        }
    }

    /// Gives the recording under way a copy of the operations. The copy has temporaries of its own, so that they are
    /// scratch to the tuner, and share memory with those of an enclosing graph.
    fn record_graph(&mut self, graph: &Graph) -> Result<()> {
        self.frames.iter().try_for_each(|frame| frame.check_room(graph.ops.len()))?;
        let mut copies: FxHashMap<AllocationId, (AllocationId, HandleId)> = FxHashMap::default();
        let made = graph.own.iter().filter(|(_, own)| own.is_temporary).try_for_each(|(&id, _)| {
            let copy = match self.memory[id].texture.clone() {
                Some(info) => self.allocate_texture(info, false, Ownership::Private)?,
                None => self.memory.allocate(DType::U8, self.memory[id].bytes, false, Ownership::Private)?,
            };
            copies.insert(id, (self.memory.resolve(&copy)?.allocation, copy.handle));
            Ok(())
        });
        if let (Ok(()), Some(frame)) = (&made, self.frames.last_mut()) {
            frame.note_passing_bytes(graph.temporary_bytes);
            for mut op in graph.ops.iter().cloned() {
                op.redirect(&mut |it| it.allocation = copies.get(&it.allocation).map_or(it.allocation, |copy| copy.0));
                frame.keep(op, &mut self.memory);
            }
        }
        copies.into_values().for_each(|(_, handle)| self.remove_handle(handle));
        made
    }
}
