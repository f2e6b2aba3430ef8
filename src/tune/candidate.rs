//! One configuration as a recording, and the buffers that count as its results.

use super::texture_uses::check_verifiable;
use super::{Reach, Tolerance, Tunable};
use crate::cause::Cause;
use crate::data::{Bytes, Slice};
use crate::error::Result;
use crate::fail;
use crate::memory::{AllocationId, Region};
use crate::runtime::{KernelUse, Op, Ops, Private, Purpose, Runtime};
use rustc_hash::FxHashSet;

/// Chromium checks each indirect dispatch on the side, in about 0.2 ms that the GPU's timestamps do not show.
const LAUNCHES_PER_INDIRECT_DISPATCH: u64 = 50;

pub struct Candidate {
    pub config: usize,
    pub ops: Ops,
    launches: u64,
    pub kernels: Vec<KernelUse>,
    pub returned: Vec<Held>,
    /// It writes a buffer that is older than the call, or one that it returns.
    pub has_visible_result: bool,
    /// The buffers that it made, wrote and did not dispose. They may be scratch, so they are compared only where
    /// nothing else would be, as when `run` returns its result in a private field or in a closure.
    pub left_alive: Vec<Held>,
}

/// A region whose allocation stays, although the handles that the recording made are gone.
pub struct Held {
    pub region: Region,
    _allocation: Private,
}

impl Candidate {
    pub fn record(runtime: &Runtime, call: &dyn Tunable, config: usize) -> Result<Candidate> {
        let mut recording = runtime.record(Purpose::Tuning, &mut || call.run(config))?;
        if recording.disposed_older_handles() {
            fail!(InvalidArgument, "`run` disposed a handle that is older than itself");
        }
        let ops = recording.take_ops();
        if call.tolerance() != Tolerance::Unchecked {
            check_verifiable(&ops.list)?;
        }

        let mut written = FxHashSet::default();
        for op in &ops.list {
            op.for_each_region(|region, is_written| written.extend(is_written.then_some(region.allocation)));
        }
        let is_written = |region: &Region| written.contains(&region.allocation);
        let hold = |region: Region| Held { _allocation: runtime.hold(region.allocation), region };
        let alive = live_regions(runtime, &recording.live_buffers());
        let returned: Vec<Held> = returned_regions(runtime, call, &alive)?.into_iter().map(hold).collect();
        let mut seen = FxHashSet::default();
        let is_first = |region: &Region| seen.insert(region.allocation);
        let left_alive = alive.into_iter().filter(is_written).filter(is_first).map(hold).collect();

        let (launches, kernels) = (recording.launches(), recording.kernels().to_vec());
        drop(recording);
        let has_visible_result =
            returned.iter().any(|it| is_written(&it.region)) || written.iter().any(|&id| is_older(runtime, id));
        Ok(Candidate { config, ops, launches, kernels, returned, has_visible_result, left_alive })
    }

    /// What one repetition costs the browser, in plain launches.
    pub fn cost_in_launches(&self) -> u64 {
        let indirect = |op: &Op| if let Op::Launch(launch) = op { launch.grid.indirect_dispatches().into() } else { 0 };
        let indirect_dispatches: u64 = self.ops.list.iter().map(indirect).sum();
        self.launches.max(self.ops.list.len() as u64 / 2) + LAUNCHES_PER_INDIRECT_DISPATCH * indirect_dispatches
    }

    pub fn writes(&self) -> bool {
        self.ops.list.iter().any(|op| {
            let mut writes =
                matches!(op, Op::Launch(launch) if launch.app_textures().any(|(.., is_written)| is_written));
            op.for_each_region(|_, is_written| writes |= is_written);
            writes
        })
    }

    /// Configurations mostly upload the same data, so one copy of it, in `shared`, serves them all.
    pub fn share_uploads(&mut self, shared: &mut Vec<Bytes>) -> Result<()> {
        let mut share = |data: &mut Bytes| {
            match shared.iter().rev().take(16).find(|known| known.has_same_contents(data)) {
                Some(known) => *data = known.clone(),
                None => shared.push(data.clone()),
            }
            Ok(())
        };
        self.ops.list.iter_mut().try_for_each(|op| op.for_each_payload(&mut share))
    }

    pub fn start_compiling(&self, runtime: &Runtime) -> Result<Vec<Cause>> {
        self.kernels.iter().map(|used| runtime.start_compiling(&used.kernel, used.variant)).collect()
    }

    pub async fn compile(&self, runtime: &Runtime) -> Result<()> {
        let epoch = runtime.epoch()?;
        for compilation in self.start_compiling(runtime)? {
            let outcome = compilation.outcome().await;
            runtime.check_epoch(epoch).and(outcome)?;
        }
        Ok(())
    }
}

/// Once a recording is dropped, the handles that it made are gone, so only older allocations still have an owner. An
/// object that the call wrapped has none, nor has what only a graph keeps alive. But those have GPU buffers, and
/// nothing that a recording makes gets one.
pub fn is_older(runtime: &Runtime, allocation: AllocationId) -> bool {
    runtime.inspect(allocation, |allocation| allocation.owners > 0 || allocation.buffer.is_some())
}

/// Leaves out disposed buffers. A returned object may well still refer to its scratch.
fn live_regions(runtime: &Runtime, buffers: &[Slice]) -> Vec<Region> {
    buffers.iter().filter_map(|slice| runtime.region(slice).ok()).collect()
}

/// The buffers in what `run` has just returned. `alive` are those that it made and did not dispose.
fn returned_regions(runtime: &Runtime, call: &dyn Tunable, alive: &[Region]) -> Result<Vec<Region>> {
    let mut returned = live_regions(runtime, &call.returned(Reach::Fields)?);
    let mut missing: FxHashSet<AllocationId> = alive.iter().map(|region| region.allocation).collect();
    for region in &returned {
        missing.remove(&region.allocation);
    }
    // A getter can do anything. So getters run only if they may lead to a further result, and their work is undone.
    if !missing.is_empty() {
        runtime.record(Purpose::Tuning, &mut || {
            let reached = live_regions(runtime, &call.returned(Reach::Getters)?);
            // Getters make their views anew each time, so one range may come up again and again.
            let mut ranges = FxHashSet::default();
            let is_new =
                |it: &Region| missing.contains(&it.allocation) && ranges.insert((it.allocation, it.offset, it.bytes));
            returned.extend(reached.into_iter().filter(is_new));
            Ok(())
        })?;
    }
    Ok(returned)
}
