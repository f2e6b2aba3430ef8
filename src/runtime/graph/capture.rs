//! Making a graph out of what a body records.

use super::{Graph, OwnAllocation};
use crate::cause::Cause;
use crate::data::{DType, HandleId};
use crate::error::Result;
use crate::memory::{AllocationId, Ownership, Region};
use crate::runtime::{KernelUse, Op, Purpose, Runtime, State};
use crate::{error, fail};
use rustc_hash::{FxHashMap, FxHashSet};

/// Which of the handles that a body made, and did not dispose, are its results.
pub enum Survivors {
    These(FxHashSet<HandleId>),
    /// The body returned something that may hide handles, such as an instance of a class.
    All,
}

/// The handles that are left when the body has ended and its temporaries are disposed.
#[derive(Default)]
struct BodyHandles {
    /// Those that end with the graph.
    handles: Vec<HandleId>,
    /// The ranges of the handles that outlive the body.
    survivors: Vec<Region>,
    /// Allocations with a lower serial are older than the body.
    first_serial: u64,
}

impl Runtime {
    /// Gives the handle that names the graph. If anything fails, all that the body did is undone.
    pub fn capture(&self, body: &mut dyn FnMut() -> Result<Survivors>) -> Result<HandleId> {
        let (mut body_handles, mut name) = (BodyHandles::default(), HandleId(0));
        let mut recording = self.record(Purpose::Capture, &mut || {
            let survivors = body()?;
            let state = &mut *self.alive()?;
            body_handles = state.dispose_temporaries(&survivors);
            let whole = state.memory.allocate(DType::U8, 0, false, Ownership::Owner)?;
            state.memory.set_label(&whole, "graph");
            name = whole.handle;
            if let Some(frame) = state.frames.last_mut() {
                frame.note_new_handle(name, 0);
            }
            Ok(())
        })?;
        if recording.disposed_older_handles() {
            fail!(InvalidArgument, "the body of `capture` disposed a handle that is older than itself");
        }
        let kernels = recording.kernels().iter().filter(|used| !used.is_optional).cloned().collect();
        let mut ops = recording.take_ops();
        // The operations have been taken, so an enclosing recording gets only the new handles and the kernels to
        // compile.
        recording.without_launches().commit()?;
        let state = &mut *self.state();
        let graph = state.new_graph(std::mem::take(&mut ops.list), kernels, body_handles);
        state.graphs.insert(name, Box::new(graph));
        Ok(name)
    }
}

impl State {
    /// Ends the handles that the body has left behind, as a scope would, and takes the others out of all scopes.
    fn dispose_temporaries(&mut self, survivors: &Survivors) -> BodyHandles {
        let frame = self.frames.last().expect("the body's frame is the innermost");
        let (made, mut body_handles) =
            (frame.made.clone(), BodyHandles { first_serial: frame.first_serial, ..Default::default() });
        for id in made {
            let is_graph = self.graphs.contains_key(&id);
            let Some(handle) = self.memory.handle_mut(id) else { continue };
            let is_result = match survivors {
                Survivors::These(results) => results.contains(&id),
                Survivors::All => !handle.is_kept,
            };
            if is_graph {
                body_handles.handles.push(id);
            } else if is_result || handle.is_kept {
                handle.is_kept = true;
                let range = handle.range;
                body_handles.handles.extend(is_result.then_some(id));
                body_handles.survivors.extend(self.memory.resolve(&range));
            } else {
                self.dispose_handle(id);
            }
        }
        body_handles
    }

    fn new_graph(&mut self, recorded: Vec<Op>, kernels: Vec<KernelUse>, body_handles: BodyHandles) -> Graph {
        let ops = self.with_renewals(recorded, &body_handles);
        let own = self.own_allocations(&ops, body_handles.first_serial);
        let mut graph = Graph { ops, own, handles: body_handles.handles, kernels, temporary_bytes: 0, lowered: None };
        graph.temporary_bytes = self.peak_of_temporaries(&graph);
        self.memory.bytes_in_use += graph.temporary_bytes;
        let unlaunched = error!(NotExecuted, "the result of a graph has no contents until the graph is launched");
        self.spoil_results(&graph, &Cause::failed(unlaunched));
        graph
    }

    /// Whether the body made the allocation. One that has contents already is the app's own object, which the body
    /// wrapped, or the result of another graph, which the body captured.
    fn is_made_since(&self, id: AllocationId, first_serial: u64) -> bool {
        let allocation = &self.memory[id];
        allocation.serial >= first_serial && allocation.buffer.is_none() && allocation.lineage.cause.is_none()
    }

    /// A body that ran again would make its allocations again. So each is renewed just before its first use.
    fn with_renewals(&mut self, recorded: Vec<Op>, body_handles: &BodyHandles) -> Vec<Op> {
        let (mut ops, mut renewed) = (Vec::with_capacity(recorded.len()), FxHashSet::default());
        let mut renew = |state: &State, ops: &mut Vec<Op>, region: &Region, keeps_contents: bool| {
            if state.is_made_since(region.allocation, body_handles.first_serial) && renewed.insert(region.allocation) {
                let allocation = &state.memory[region.allocation];
                let to = Region { offset: 0, bytes: allocation.bytes, ..region.clone() };
                ops.push(Op::Renew { to, word: allocation.first_word.filter(|_| keeps_contents) });
            }
        };
        for op in recorded {
            self.for_each_input(&op, |region| renew(self, &mut ops, region, true));
            op.for_each_region(|region, _| renew(self, &mut ops, region, false));
            ops.push(op);
        }
        body_handles.survivors.iter().filter(|it| it.bytes > 0).for_each(|region| renew(self, &mut ops, region, true));
        // The renewals of the graphs that the body launched have their bindings, so only the new ones take one.
        for id in renewed {
            self.memory.bind(id);
            self.memory[id].first_word = None;
        }
        ops
    }

    fn own_allocations(&self, ops: &[Op], first_serial: u64) -> FxHashMap<AllocationId, OwnAllocation> {
        let mut found: FxHashMap<AllocationId, (OwnAllocation, u32)> = FxHashMap::default();
        for (place, op) in ops.iter().enumerate() {
            op.for_each_region(|&Region { allocation: id, .. }, _| {
                if self.is_made_since(id, first_serial) {
                    let first = OwnAllocation { first_use: place, last_use: place, is_temporary: false };
                    let (own, uses) = found.entry(id).or_insert((first, 0));
                    *uses += 1;
                    own.last_use = place;
                    own.is_temporary = self.memory[id].owners == 0 && self.memory[id].bindings == *uses;
                }
            });
        }
        found.into_iter().map(|(id, (own, _))| (id, own)).collect()
    }

    fn peak_of_temporaries(&self, graph: &Graph) -> u64 {
        let (mut held, mut most) = (0, 0);
        for place in 0..graph.ops.len() {
            let mut freed = 0;
            graph.for_each_own(place, |id, own| {
                let bytes = if own.is_temporary { self.memory[id].bytes } else { 0 };
                held += if own.first_use == place { bytes } else { 0 };
                freed += if own.last_use == place { bytes } else { 0 };
            });
            most = most.max(held);
            held -= freed;
        }
        most
    }

    /// Makes a read of the graph's results fail, and of all that is computed from them, until a launch renews them.
    pub(super) fn spoil_results(&mut self, graph: &Graph, cause: &Cause) {
        for (&id, _) in graph.own.iter().filter(|(_, own)| !own.is_temporary) {
            self.memory[id].lineage.cause = Some(cause.clone());
        }
    }
}
