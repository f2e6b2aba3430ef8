//! Executing a graph's operations once with the stream held back, to keep the commands that they turn into.

use super::Graph;
use super::flow::Flow;
use super::placement::Placement;
use crate::command::GpuBuffer;
use crate::error::Result;
use crate::memory::Region;
use crate::runtime::{Op, State};
use crate::stream::{KeptCommands, MAX_STAGED_BYTES};
use std::ops::Range;
use std::rc::Rc;

pub(super) struct Lowered {
    placement: Placement,
    /// The plain values and small uploads of all the steps, on the GPU.
    pages: Vec<Rc<GpuBuffer>>,
    pub steps: Vec<Step>,
    /// The most memory that one operation borrows from the pool while it runs.
    pub borrowed_bytes: u64,
}

pub(super) struct Step {
    /// Places in `Graph::ops`.
    pub ops: Range<usize>,
    /// None where the operations must be executed at every launch.
    pub kept: Option<(KeptCommands, Flow)>,
}

impl State {
    pub(super) fn lower(&mut self, graph: &Graph) -> Result<Lowered> {
        let borrowed_bytes = graph.ops.iter().map(|op| self.temporary_bytes(op)).max().unwrap_or(0);
        let placement = self.place(graph, borrowed_bytes)?;
        // Where a buffer is known to be refused, this launch is going to fail, and the next one places the graph anew.
        // On the CPU backend each launch has an outcome of its own, which kept commands cannot give.
        let is_worth_keeping = self.is_intact(&placement) && !self.properties.is_cpu();
        let mut lineages = Vec::new();
        for op in &graph.ops {
            op.for_each_region(|it, _| lineages.push((it.allocation, self.memory[it.allocation].lineage.clone())));
        }

        let suspended = self.stream.begin_keeping();
        let runs = self.runs(graph, is_worth_keeping).into_iter();
        let steps: Result<Vec<Step>> = runs.map(|(ops, is_kept)| self.step(graph, ops, is_kept)).collect();
        let (pages, uploaded) = self.stream.end_keeping(suspended);

        // Nothing has really been executed.
        lineages.into_iter().for_each(|(id, lineage)| self.memory[id].lineage = lineage);
        let mut lowered = Lowered { placement, pages, steps: Vec::new(), borrowed_bytes };
        match uploaded.and(steps) {
            Ok(steps) => lowered.steps = steps,
            Err(error) => {
                self.release_lowered(graph, lowered);
                return Err(error);
            }
        }
        Ok(lowered)
    }

    /// Whether the operation gives the same commands every time. Those that borrow a buffer from the pool do not, nor
    /// do those that bring in data from outside the stream.
    fn is_repeatable(&self, op: &Op) -> bool {
        // Texels pass through padded buffers from the pool, unless they go from one texture to another.
        let is_buffer = |region: &Region| self.memory[region.allocation].texture.is_none();
        match op {
            Op::Write { to, .. } => is_buffer(to) && to.padded_bytes() <= MAX_STAGED_BYTES,
            Op::Renew { word: None, .. } => true,
            Op::Fill { to, .. } | Op::Renew { to, .. } => is_buffer(to),
            Op::Copy { from, to } => is_buffer(from) == is_buffer(to) && self.temporary_bytes(op) == 0,
            Op::Launch(_) => self.temporary_bytes(op) == 0,
            Op::Import { .. } | Op::ComputeOnHost(_) | Op::StoreFromHost(_) => false,
        }
    }

    /// Divides the operations into runs, and says of each whether its commands are kept. A run goes into one batch,
    /// so it has no more launches than a batch may.
    fn runs(&self, graph: &Graph, is_worth_keeping: bool) -> Vec<(Range<usize>, bool)> {
        let (mut runs, mut launches): (Vec<(Range<usize>, bool)>, u64) = (Vec::new(), 0);
        for (place, op) in graph.ops.iter().enumerate() {
            let is_kept = is_worth_keeping && self.is_repeatable(op);
            let has_room = launches < self.stream.launches_in_one_piece(runs.len().saturating_sub(1));
            match runs.last_mut() {
                Some((run, was_kept)) if *was_kept == is_kept && has_room => run.end += 1,
                _ => {
                    runs.push((place..place + 1, is_kept));
                    launches = 0;
                }
            }
            launches += u64::from(matches!(op, Op::Launch(_)));
        }
        runs
    }

    fn step(&mut self, graph: &Graph, ops: Range<usize>, is_kept: bool) -> Result<Step> {
        if !is_kept {
            return Ok(Step { ops, kept: None });
        }
        graph.ops[ops.clone()].iter().try_for_each(|op| self.execute(op))?;
        let outlasts = |id| graph.own.get(&id).is_none_or(|own| !own.is_temporary || own.last_use >= ops.end);
        let flow = Flow::of(&graph.ops[ops.clone()], self, outlasts);
        Ok(Step { ops, kept: Some((self.stream.take_kept(), flow)) })
    }

    pub(super) fn is_current(&self, lowered: &Lowered) -> bool {
        self.is_intact(&lowered.placement) && !lowered.pages.iter().any(|page| page.creation.has_failed())
    }

    pub(super) fn forget_lowering(&mut self, graph: &mut Graph) {
        if let Some(lowered) = graph.lowered.take() {
            self.release_lowered(graph, lowered);
        }
    }

    fn release_lowered(&mut self, graph: &Graph, lowered: Lowered) {
        self.stream.release_pages(lowered.pages);
        self.vacate(graph, lowered.placement);
    }
}
