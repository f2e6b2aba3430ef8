//! The tables of handles and allocations. They know no GPU: a freed allocation's buffer is handed to the caller.

use super::slab::Slab;
use super::{Allocation, AllocationId, Lineage, Region, Sharing};
use crate::command::{GpuBuffer, round_to_word};
use crate::data::{DType, HandleId, Slice};
use crate::error::{Code, Error, Result};
use crate::{error, fail};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::rc::Rc;

/// Far above real use, and well inside what wasm memory holds.
const MAX_LIVE: usize = 1 << 22;
const REMEMBERED_DISPOSALS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// The app's: counted, listed, and subject to scopes.
    Owner,
    /// The runtime's own. It holds a binding, and the app never sees it.
    Private,
}

pub struct Handle {
    pub allocation: AllocationId,
    pub ownership: Ownership,
    /// Its place in the order in which handles and allocations were made.
    pub serial: u64,
    /// No scope disposes it.
    pub is_kept: bool,
    /// Disposed inside a recording that may yet be undone.
    is_hidden: bool,
    pub range: Slice,
    /// The handle's own, and those that its views were given.
    labels: Vec<(Slice, Rc<str>)>,
}

impl Handle {
    fn label(&self, slice: &Slice) -> Option<Rc<str>> {
        let of = |range: &Slice| self.labels.iter().find(|(labelled, _)| labelled == range);
        of(slice).or_else(|| of(&self.range)).map(|(_, label)| label.clone())
    }
}

#[derive(Default)]
pub struct Memory {
    handles: Slab<Handle>,
    allocations: Slab<Allocation>,
    /// The labels of the handles disposed last, for the error that a later use gets.
    last_labels: VecDeque<(HandleId, Rc<str>)>,
    /// The textures that were disposed last, so that the same error can call them textures.
    last_textures: VecDeque<HandleId>,
    pub next_serial: u64,
    /// Allocations older than this were on a device that is gone.
    pub first_serial_of_device: u64,
    pub owner_count: u64,
    pub wrapped_count: u64,
    pub bytes_in_use: u64,
}

impl Memory {
    /// Refuses a further handle or allocation once there are too many.
    pub fn check_room(&self) -> Result<()> {
        match self.allocations.occupied().max(self.handles.occupied()) {
            ..MAX_LIVE => Ok(()),
            live => Err(Error::limit("the number of live buffers", live as u64 + 1, "on handles", MAX_LIVE as u64)),
        }
    }

    pub fn allocate(&mut self, dtype: DType, length: u64, zeroed: bool, ownership: Ownership) -> Result<Slice> {
        self.check_room()?;
        let allocation = self.add_allocation(length * dtype.size());
        self[allocation].first_word = zeroed.then_some(0);
        Ok(self.add_handle(allocation, Slice { handle: HandleId(0), dtype, offset: 0, length }, ownership))
    }

    /// An allocation for one of the app's objects. The caller gives it a handle.
    pub fn add_wrapped(&mut self, buffer: Rc<GpuBuffer>, bytes: u64, usage: u64) -> AllocationId {
        let id = self.add_allocation(bytes);
        self.wrapped_count += 1;
        let allocation = &mut self[id];
        (allocation.texture, allocation.sharing) = (buffer.texture.clone(), Sharing::Wrapped { usage });
        allocation.buffer = Some(buffer);
        id
    }

    fn add_allocation(&mut self, bytes: u64) -> AllocationId {
        AllocationId(self.allocations.insert(Allocation {
            bytes,
            owners: 0,
            hidden_owners: 0,
            bindings: 0,
            buffer: None,
            first_word: None,
            texture: None,
            sharing: Sharing::Private,
            serial: self.next_serial,
            lineage: Lineage::default(),
        }))
    }

    pub fn add_handle(&mut self, id: AllocationId, mut range: Slice, ownership: Ownership) -> Slice {
        let allocation = &mut self[id];
        if ownership == Ownership::Private {
            allocation.bindings += 1;
        } else {
            allocation.owners += 1;
            self.bytes_in_use += if allocation.owners == 1 { allocation.own_bytes() } else { 0 };
            self.owner_count += 1;
        }
        let serial = self.next_serial;
        self.next_serial += 1;
        let labels = Vec::new();
        let handle = Handle { allocation: id, ownership, serial, is_kept: false, is_hidden: false, range, labels };
        range.handle = HandleId(self.handles.insert(handle));
        if let Some(handle) = self.handle_mut(range.handle) {
            handle.range = range;
        }
        range
    }

    pub fn handle(&self, id: HandleId) -> Option<&Handle> {
        self.handles.get(id.0).filter(|handle| !handle.is_hidden)
    }

    /// Whether the handle still exists, even if it is hidden.
    pub fn contains(&self, id: HandleId) -> bool {
        self.handles.get(id.0).is_some()
    }

    /// Unlike `handle`, this finds hidden handles too.
    pub fn handle_mut(&mut self, id: HandleId) -> Option<&mut Handle> {
        self.handles.get_mut(id.0)
    }

    /// A hidden handle acts as disposed, but keeps its allocation.
    pub fn set_hidden(&mut self, id: HandleId, is_hidden: bool) {
        let Some(handle) = self.handle_mut(id).filter(|handle| handle.is_hidden != is_hidden) else { return };
        handle.is_hidden = is_hidden;
        let allocation = handle.allocation;
        let hidden = &mut self[allocation].hidden_owners;
        *hidden = if is_hidden { *hidden + 1 } else { *hidden - 1 };
    }

    /// None once nothing refers to the allocation.
    pub fn allocation(&self, id: AllocationId) -> Option<&Allocation> {
        self.allocations.get(id.0)
    }

    /// Returns the allocation if nothing refers to it any more.
    pub fn remove_handle(&mut self, id: HandleId) -> Option<Allocation> {
        let handle = self.handles.remove(id.0)?;
        if handle.ownership == Ownership::Private {
            return self.unbind(handle.allocation);
        }
        if let Some(label) = handle.label(&handle.range) {
            self.last_labels.truncate(REMEMBERED_DISPOSALS);
            self.last_labels.push_front((id, label));
        }
        if self[handle.allocation].texture.is_some() {
            self.last_textures.truncate(REMEMBERED_DISPOSALS);
            self.last_textures.push_front(id);
        }
        let allocation = &mut self[handle.allocation];
        allocation.owners -= 1;
        allocation.hidden_owners -= u32::from(handle.is_hidden);
        self.bytes_in_use -= if allocation.owners == 0 { allocation.own_bytes() } else { 0 };
        self.owner_count -= 1;
        self.remove_if_unused(handle.allocation)
    }

    pub fn bind(&mut self, id: AllocationId) {
        self[id].bindings += 1;
    }

    /// Returns the allocation if nothing refers to it any more.
    pub fn unbind(&mut self, id: AllocationId) -> Option<Allocation> {
        self[id].bindings -= 1;
        self.remove_if_unused(id)
    }

    fn remove_if_unused(&mut self, id: AllocationId) -> Option<Allocation> {
        if self[id].owners > 0 || self[id].bindings > 0 {
            return None;
        }
        self.allocations.remove(id.0).inspect(|removed| self.wrapped_count -= u64::from(removed.is_wrapped()))
    }

    pub fn is_of_current_device(&self, allocation: &Allocation) -> bool {
        allocation.serial >= self.first_serial_of_device
    }

    /// Finds the slice's place in its allocation, or refuses a handle that is disposed or was on another device.
    #[inline]
    pub fn resolve(&self, slice: &Slice) -> Result<Region> {
        let Some(handle) = self.handle(slice.handle) else { return Err(self.refusal(slice, Code::Disposed)) };
        let (allocation, bytes) = (&self[handle.allocation], slice.byte_length());
        if !self.is_of_current_device(allocation) {
            return Err(self.refusal(slice, Code::DeviceLost));
        }
        if slice.offset.saturating_add(bytes) > round_to_word(allocation.bytes) || !slice.offset.is_multiple_of(4) {
            return Err(self.refusal(slice, Code::InvalidArgument));
        }
        let label = if handle.labels.is_empty() { None } else { handle.label(slice) };
        Ok(Region { allocation: handle.allocation, offset: slice.offset, bytes, dtype: slice.dtype, label })
    }

    #[cold]
    fn refusal(&self, slice: &Slice, code: Code) -> Error {
        let name = self.name(slice);
        match code {
            Code::Disposed => error!(Disposed, "{name} is disposed"),
            Code::DeviceLost => error!(DeviceLost, "{name} was on a device that is gone; upload its data again"),
            _ => error!(InvalidArgument, "the range is not one of {name}"),
        }
    }

    pub fn resolve_writable(&self, slice: &Slice) -> Result<Region> {
        let region = self.resolve(slice)?;
        self.check_writable(slice, &region).map(|()| region)
    }

    /// The GPU writes whole words, so a range to be written may end inside one only where the rest is padding.
    pub fn check_writable(&self, slice: &Slice, region: &Region) -> Result<()> {
        let end = region.offset + region.bytes;
        if !end.is_multiple_of(4) && end != self[region.allocation].bytes {
            let name = self.name(slice);
            fail!(
                InvalidArgument,
                "writing up to byte {end} of {name} would split a 4-byte word shared with other data"
            );
        }
        Ok(())
    }

    fn label(&self, slice: &Slice) -> Option<Rc<str>> {
        match self.handles.get(slice.handle.0) {
            Some(handle) => handle.label(slice),
            None => self.last_labels.iter().find(|(id, _)| *id == slice.handle).map(|(_, label)| label.clone()),
        }
    }

    pub fn set_label(&mut self, slice: &Slice, label: &str) {
        const MOST_LABELLED_VIEWS: usize = 256;
        let Some(handle) = self.handle_mut(slice.handle) else { return };
        handle.labels.retain(|(labelled, _)| labelled != slice);
        if !label.is_empty() && (handle.labels.len() < MOST_LABELLED_VIEWS || *slice == handle.range) {
            handle.labels.push((*slice, label.into()));
        }
    }

    /// What an error message calls the slice, such as `buffer "weights"` or `the texture`.
    #[cold]
    pub fn name(&self, slice: &Slice) -> String {
        let kind = match self.handles.get(slice.handle.0) {
            Some(handle) if self[handle.allocation].texture.is_some() => "texture",
            None if self.last_textures.contains(&slice.handle) => "texture",
            _ => "buffer",
        };
        self.label(slice).map_or_else(|| format!("the {kind}"), |label| format!("{kind} \"{label}\""))
    }

    /// The ids of the GPU buffers that are behind an allocation.
    pub fn buffers_in_use(&self) -> FxHashSet<u64> {
        self.allocations.values().filter_map(|allocation| Some(allocation.buffer.as_ref()?.id)).collect()
    }

    /// The app's handles, with their labels.
    pub fn owners(&self) -> impl Iterator<Item = (Slice, Option<Rc<str>>)> {
        let visible = self.handles.values().filter(|handle| handle.ownership == Ownership::Owner && !handle.is_hidden);
        visible.map(|handle| (handle.range, handle.label(&handle.range)))
    }
}

/// An id comes from a handle or a binding, and either keeps its allocation in the table.
impl std::ops::Index<AllocationId> for Memory {
    type Output = Allocation;

    fn index(&self, id: AllocationId) -> &Allocation {
        self.allocations.get(id.0).expect("a counted allocation")
    }
}

impl std::ops::IndexMut<AllocationId> for Memory {
    fn index_mut(&mut self, id: AllocationId) -> &mut Allocation {
        self.allocations.get_mut(id.0).expect("a counted allocation")
    }
}
