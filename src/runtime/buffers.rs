//! Making, changing and disposing buffers.

use super::{Op, Runtime, State};
use crate::command::round_to_word;
use crate::data::{DType, HandleId, HostArray, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::fail;
use crate::memory::{Allocation, AllocationId, Ownership, Region, Sharing};

impl State {
    pub(super) fn allocate(&mut self, dtype: DType, length: u64, zeroed: bool, ownership: Ownership) -> Result<Slice> {
        let bytes = length.min(1 << 60) * dtype.size();
        self.properties.limits.check(Limit::BufferSize, "the buffer's size in bytes", round_to_word(bytes))?;
        self.memory.allocate(dtype, length, zeroed, ownership)
    }

    pub(super) fn note_new_handle(&mut self, handle: HandleId, new_bytes: u64) {
        self.scopes.note(handle);
        if let Some(frame) = self.frames.last_mut() {
            frame.note_new_handle(handle, new_bytes);
        }
    }

    pub(super) fn dispose_handle(&mut self, id: HandleId) {
        let Some(handle) = self.memory.handle(id) else { return };
        if let Some(frame) = self.frames.last_mut()
            && !frame.admits_disposal(id, handle.serial, &mut self.memory)
        {
            return;
        }
        self.remove_handle(id);
    }

    /// Unlike `dispose_handle`, this takes effect even inside a recording.
    pub(super) fn remove_handle(&mut self, handle: HandleId) {
        if let Some(freed) = self.memory.remove_handle(handle) {
            self.free(freed);
        }
        if let Some(graph) = self.graphs.remove(&handle) {
            self.end_graph(graph);
        }
    }

    pub(super) fn unbind(&mut self, allocation: AllocationId) {
        if let Some(freed) = self.memory.unbind(allocation) {
            self.free(freed);
        }
    }

    fn free(&mut self, allocation: Allocation) {
        let has_its_device = self.end.is_none() && self.memory.is_of_current_device(&allocation);
        if let Allocation { buffer: Some(buffer), sharing, lineage, .. } = allocation {
            if buffer.is_wrapped() && has_its_device {
                self.leave_behind(buffer.id, lineage.cause);
            }
            if sharing == Sharing::Private { self.stream.recycle(buffer) } else { self.stream.discard(buffer) }
        }
    }

    /// Where `length` elements at `offset` go.
    pub(super) fn destination(&self, to: &Slice, offset: u64, dtype: DType, length: u64) -> Result<Region> {
        self.memory.resolve(to)?;
        if dtype != to.dtype {
            fail!(
                InvalidArgument,
                "{} holds {}, but the source holds {}",
                self.memory.name(to),
                to.dtype.name(),
                dtype.name()
            );
        }
        let range = to.view(offset, Some(length)).map_err(|error| error.within(self.memory.name(to)))?;
        self.memory.resolve_writable(&range)
    }

    pub(super) fn perform_unless_empty(&mut self, bytes: u64, op: Op) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.perform(op) }
    }
}

impl Runtime {
    /// Takes no GPU memory. Unless `zeroed`, the contents are unspecified.
    pub fn allocate(&self, dtype: DType, length: u64, zeroed: bool) -> Result<Slice> {
        let mut state = self.alive()?;
        let slice = state.allocate(dtype, length, zeroed, Ownership::Owner)?;
        if !zeroed && state.options.poisons {
            let allocation = state.memory.resolve(&slice)?.allocation;
            state.memory[allocation].first_word = Some(u32::MAX);
        }
        state.note_new_handle(slice.handle, slice.byte_length());
        Ok(slice)
    }

    pub fn upload(&self, data: &HostArray) -> Result<Slice> {
        let slice = self.allocate(data.dtype, data.dtype.elements_in(data.bytes.byte_length())?, false)?;
        self.write(&slice, 0, data).inspect_err(|_| self.state().dispose_handle(slice.handle))?;
        Ok(slice)
    }

    pub fn write(&self, to: &Slice, offset: u64, data: &HostArray) -> Result<()> {
        let mut state = self.alive()?;
        let to = state.destination(to, offset, data.dtype, data.dtype.elements_in(data.bytes.byte_length())?)?;
        state.perform_unless_empty(to.bytes, Op::Write { to, data: data.bytes.clone() })
    }

    pub fn fill(&self, to: &Slice, value: f64) -> Result<()> {
        let element = to.dtype.encode(value);
        let word = match to.dtype.size() {
            1 => element * 0x0101_0101,
            2 => element * 0x0001_0001,
            _ => element,
        };
        let mut state = self.alive()?;
        let to = state.memory.resolve_writable(to)?;
        state.perform_unless_empty(to.bytes, Op::Fill { to, word })
    }

    pub fn copy(&self, from: &Slice, to: &Slice, offset: u64) -> Result<()> {
        let mut state = self.alive()?;
        let (from, to) = (state.memory.resolve(from)?, state.destination(to, offset, from.dtype, from.length)?);
        state.perform_unless_empty(to.bytes, Op::Copy { from, to })
    }

    pub fn region(&self, slice: &Slice) -> Result<Region> {
        self.alive()?.memory.resolve(slice)
    }

    pub fn writable_region(&self, slice: &Slice) -> Result<Region> {
        self.alive()?.memory.resolve_writable(slice)
    }

    /// Makes another handle that owns the same allocation.
    pub fn clone_handle(&self, slice: &Slice) -> Result<Slice> {
        let mut state = self.alive()?;
        let Region { allocation, label, .. } = state.memory.resolve(slice)?;
        state.memory.check_room()?;
        let clone = state.memory.add_handle(allocation, *slice, Ownership::Owner);
        state.memory.set_label(&clone, label.as_deref().unwrap_or(""));
        state.note_new_handle(clone.handle, 0);
        Ok(clone)
    }

    /// Returns whether the handle is gone for good. It is not while a recording may still bring it back.
    pub fn dispose_handle(&self, handle: HandleId) -> bool {
        self.state().dispose_handle(handle);
        self.is_gone(handle)
    }

    pub(crate) fn is_gone(&self, handle: HandleId) -> bool {
        !self.state().memory.contains(handle)
    }

    /// Ends a handle that the garbage collector has found. An exposed buffer is spared, because the app may still be
    /// using its `GPUBuffer`.
    pub fn collect(&self, id: HandleId) {
        let mut state = self.state();
        if state.memory.handle(id).is_some_and(|handle| state.memory[handle.allocation].sharing != Sharing::Exposed) {
            state.collected += 1;
            if let Some(graph) = state.graphs.get_mut(&id) {
                graph.disown_handles();
            }
            state.remove_handle(id);
        }
    }

    /// How many handles own the allocation; 0 for a disposed handle.
    pub fn owners(&self, id: HandleId) -> u32 {
        let memory = &self.state().memory;
        memory.handle(id).map(|handle| &memory[handle.allocation]).map_or(0, |it| it.owners - it.hidden_owners)
    }

    /// Looks at an allocation. Something must still hold it, or this panics.
    pub fn inspect<T>(&self, id: AllocationId, look: impl FnOnce(&Allocation) -> T) -> T {
        look(&self.state().memory[id])
    }

    pub fn set_label(&self, slice: &Slice, label: &str) {
        self.state().memory.set_label(slice, label);
    }
}
