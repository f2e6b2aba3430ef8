//! Which of a graph's allocations share a GPU buffer. They keep their buffers from one launch to the next, since that
//! is what lets the launches keep their bind groups.

use super::Graph;
use crate::command::GpuBuffer;
use crate::data::TextureInfo;
use crate::error::Result;
use crate::memory::{AllocationId, Need, Sharing};
use crate::runtime::State;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A texture's shape, or None for a buffer.
type Shape = Option<Rc<TextureInfo>>;

/// One GPU buffer to be, and the allocations that use it in turn. Only the last may be a result.
struct Slot {
    shape: Shape,
    size: u64,
    tenants: Vec<AllocationId>,
}

#[derive(Default)]
struct Plan {
    slots: Vec<Slot>,
    /// The size and the place of each slot whose latest tenant has had its last use.
    vacant: FxHashMap<Shape, BTreeSet<(u64, usize)>>,
    places: FxHashMap<AllocationId, usize>,
}

impl Plan {
    /// Takes the smallest vacant slot that is large enough, or else enlarges the largest. A plain run would free a
    /// buffer that is too small before it made a larger one, so this is what keeps a graph within the same memory.
    /// A result keeps its slot to the end, so it takes none that is larger than it needs.
    fn move_in(&mut self, id: AllocationId, shape: &Shape, size: u64, is_temporary: bool) {
        let vacant = self.vacant.entry(shape.clone()).or_default();
        let fitting = vacant.range((size, 0)..).next().filter(|&&(found, _)| is_temporary || found == size);
        let chosen = fitting.or_else(|| vacant.range(..(size, 0)).next_back()).copied();
        let place = chosen.and_then(|it| vacant.take(&it)).map_or(self.slots.len(), |(_, place)| place);
        if place == self.slots.len() {
            self.slots.push(Slot { shape: shape.clone(), size, tenants: Vec::new() });
        }
        let slot = &mut self.slots[place];
        slot.size = slot.size.max(size);
        slot.tenants.push(id);
        self.places.insert(id, place);
    }

    fn move_out(&mut self, id: AllocationId) {
        let place = self.places[&id];
        let Slot { shape, size, .. } = &self.slots[place];
        self.vacant.entry(shape.clone()).or_default().insert((*size, place));
    }
}

/// The GPU buffers of all that a graph uses.
pub(super) struct Placement {
    /// Those that only temporaries use.
    held: Vec<Rc<GpuBuffer>>,
    /// Those that belong to a result, or to an allocation that is older than the graph.
    borrowed: Vec<(AllocationId, Rc<GpuBuffer>)>,
}

impl State {
    /// Gives every allocation of the graph a GPU buffer, unless `memoryLimit` refuses those and `spare` bytes more.
    pub(super) fn place(&mut self, graph: &Graph, spare: u64) -> Result<Placement> {
        let plan = self.plan(graph);
        let (mut lasting, mut seen) = (Vec::new(), FxHashSet::default());
        for op in &graph.ops {
            op.for_each_region(|region, _| {
                let id = region.allocation;
                lasting.extend((!graph.is_temporary(id) && seen.insert(id)).then_some(id));
            });
        }
        let unplanned = lasting.iter().filter(|id| !plan.places.contains_key(id));
        let unplanned_bytes: u64 = unplanned.map(|&id| self.bytes_still_needed(id)).sum();
        let planned_bytes: u64 = plan.slots.iter().map(|slot| slot.size).sum();
        self.make_room(unplanned_bytes + planned_bytes + spare)?;

        let mut held = Vec::new();
        for Slot { shape, size, tenants } in plan.slots {
            let (buffer, _) = self.stream.acquire(shape.as_ref(), size, Need::Any);
            for &id in &tenants {
                let allocation = &mut self.memory[id];
                allocation.buffer = Some(buffer.clone());
                allocation.sharing = if graph.is_temporary(id) { Sharing::Lent } else { Sharing::Private };
            }
            held.extend(tenants.iter().all(|&id| graph.is_temporary(id)).then_some(buffer));
        }
        let borrow = |id| {
            self.ensure_buffer(id, Need::Any);
            (id, self.memory[id].buffer.clone().expect("the allocation was given a GPU buffer"))
        };
        Ok(Placement { held, borrowed: lasting.into_iter().map(borrow).collect() })
    }

    fn plan(&self, graph: &Graph) -> Plan {
        let mut plan = Plan::default();
        for place in 0..graph.ops.len() {
            graph.for_each_own(place, |id, own| {
                let allocation = &self.memory[id];
                if own.first_use == place && allocation.buffer.is_none() {
                    plan.move_in(
                        id,
                        &allocation.texture,
                        self.stream.pool().size_for(allocation.bytes),
                        own.is_temporary,
                    );
                }
            });
            graph.for_each_own(place, |id, own| {
                if own.last_use == place && own.is_temporary {
                    plan.move_out(id);
                }
            });
        }
        plan
    }

    /// A buffer that the device has refused must be replaced, and then the commands that name it are out of date.
    pub(super) fn is_intact(&self, Placement { held, borrowed }: &Placement) -> bool {
        let is_still_there = |(id, buffer): &(AllocationId, Rc<GpuBuffer>)| {
            !buffer.creation.has_failed() && self.memory[*id].buffer.as_ref().is_some_and(|it| it.id == buffer.id)
        };
        held.iter().all(|buffer| !buffer.creation.has_failed()) && borrowed.iter().all(is_still_there)
    }

    pub(super) fn vacate(&mut self, graph: &Graph, placement: Placement) {
        for (&id, _) in graph.own.iter().filter(|(_, own)| own.is_temporary) {
            let allocation = &mut self.memory[id];
            (allocation.buffer, allocation.sharing) = (None, Sharing::Private);
        }
        placement.held.into_iter().for_each(|buffer| self.stream.recycle(buffer));
    }
}
