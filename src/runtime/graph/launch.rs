//! Launching a graph: into the recording under way, or else into the stream.

use super::Graph;
use crate::data::{DType, HandleId};
use crate::error::Result;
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
        if state.memory.handle_mut(name).is_some() {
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
        // Only a stand-in that throws, or a dry device that runs out of host memory, stops a launch halfway.
        self.run_steps(graph).inspect_err(|_| self.state().mark_unlaunched(graph))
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
                    graph.ops[step.ops.clone()].iter().try_for_each(|op| self.execute_one(op))?;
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

    /// Sees to it that the graph has its memory and its commands. A refusal changes no contents.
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
