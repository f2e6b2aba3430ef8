//! Graphs: a recording that is kept, and launched many times.
//!
//! A graph's operations are ordinary ones, and executing them in order is always a right way to launch it. The first
//! launch also gives its temporaries GPU buffers for good (`placement.rs`). The commands that the operations turn into
//! are then the same every time, so they are kept too (`lowering.rs`), and later launches only repeat them.

mod capture;
mod flow;
mod launch;
mod lowering;
mod placement;

pub use capture::Survivors;

use super::{KernelUse, Op, State};
use crate::data::HandleId;
use crate::memory::AllocationId;
use lowering::Lowered;
use rustc_hash::FxHashMap;

/// A graph is named by a handle on no bytes. So it is listed, hidden, undone and collected just as a buffer is.
pub(super) type Graphs = FxHashMap<HandleId, Box<Graph>>;

pub(super) struct Graph {
    /// They hold bindings, which keep every allocation that the graph uses alive.
    ops: Vec<Op>,
    /// The allocations that the body made, and that `ops` use.
    own: FxHashMap<AllocationId, OwnAllocation>,
    /// Those that end with the graph: of its results, and of the graphs that its body captured.
    handles: Vec<HandleId>,
    kernels: Vec<KernelUse>,
    /// The most that the temporaries hold at once.
    temporary_bytes: u64,
    /// None until the first launch.
    lowered: Option<Lowered>,
}

/// An allocation whose contents every launch makes anew.
#[derive(Clone, Copy)]
struct OwnAllocation {
    /// The places of the first and the last operation that use it.
    first_use: usize,
    last_use: usize,
    /// Nothing but the graph's operations can reach it, so its memory is free after its last use.
    is_temporary: bool,
}

impl Graph {
    fn is_temporary(&self, id: AllocationId) -> bool {
        self.own.get(&id).is_some_and(|own| own.is_temporary)
    }

    /// Visits each of the graph's own allocations that the operation at `place` uses, once.
    fn for_each_own(&self, place: usize, mut visit: impl FnMut(AllocationId, OwnAllocation)) {
        let mut seen = smallvec::SmallVec::<[AllocationId; 8]>::new();
        self.ops[place].for_each_region(|region, _| {
            if let Some(own) = self.own.get(&region.allocation).filter(|_| !seen.contains(&region.allocation)) {
                seen.push(region.allocation);
                visit(region.allocation, *own);
            }
        });
    }

    /// Lets the results outlive a graph that the garbage collector has found, since the app may still hold them.
    pub fn disown_handles(&mut self) {
        self.handles.clear();
    }
}

impl State {
    pub(super) fn end_graph(&mut self, mut graph: Box<Graph>) {
        self.forget_lowering(&mut graph);
        self.memory.bytes_in_use -= graph.temporary_bytes;
        graph.handles.into_iter().for_each(|handle| self.remove_handle(handle));
        graph.ops.into_iter().for_each(|op| self.let_go_of(op));
    }
}
