//! Memory that the runtime holds for itself, as the tuner and `load` do. The app has no handle on it.

use super::Runtime;
use crate::data::{DType, HandleId, Slice, TextureInfo};
use crate::error::Result;
use crate::memory::{AllocationId, Ownership, Region};

/// A hold on an allocation, which ends when this is dropped.
pub struct Private {
    runtime: Runtime,
    pub slice: Slice,
    pub allocation: AllocationId,
}

impl Private {
    fn new(runtime: &Runtime, slice: Slice, allocation: AllocationId) -> Private {
        Private { runtime: runtime.clone(), slice, allocation }
    }

    /// Its first bytes, which need not be whole words.
    pub fn bytes(&self, length: u64) -> Slice {
        Slice { dtype: DType::U8, length, ..self.slice }
    }

    pub fn region(&self) -> Region {
        let Slice { dtype, .. } = self.slice;
        Region { allocation: self.allocation, offset: 0, bytes: self.slice.byte_length(), dtype, label: None }
    }

    /// The words here that stand where `region` does in its own allocation.
    pub fn words_at(&self, region: &Region) -> Slice {
        Slice { dtype: DType::U32, offset: region.offset, length: region.bytes.div_ceil(4), ..self.slice }
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        self.runtime.state().remove_handle(self.slice.handle);
    }
}

impl Runtime {
    /// A buffer of u32, so `bytes` is rounded up to whole words.
    pub fn allocate_private(&self, bytes: u64, zeroed: bool) -> Result<Private> {
        let mut state = self.alive()?;
        let slice = state.allocate(DType::U32, bytes.div_ceil(4), zeroed, Ownership::Private)?;
        Ok(Private::new(self, slice, state.memory.resolve(&slice)?.allocation))
    }

    /// Memory that can take the place of an allocation that something holds.
    pub fn allocate_private_like(&self, id: AllocationId, zeroed: bool) -> Result<Private> {
        match self.inspect(id, |it| (it.texture.clone(), it.bytes)) {
            (Some(info), _) => self.allocate_private_texture(&info, zeroed),
            (None, bytes) => self.allocate_private(bytes, zeroed),
        }
    }

    /// Keeps alive an allocation that something still holds.
    pub fn hold(&self, allocation: AllocationId) -> Private {
        let mut state = self.state();
        let whole = Slice { handle: HandleId(0), dtype: DType::U8, offset: 0, length: state.memory[allocation].bytes };
        Private::new(self, state.memory.add_handle(allocation, whole, Ownership::Private), allocation)
    }

    /// A texture of the runtime's own that can take the place of one like `info`.
    pub fn allocate_private_texture(&self, like: &TextureInfo, zeroed: bool) -> Result<Private> {
        let mut state = self.alive()?;
        let layers = if like.size[2] > 1 && &*like.dimension == "2d" { "2d-array" } else { &like.dimension };
        let view = like.texture_binding_view_dimension.as_deref().unwrap_or(layers);
        let info = state.properties.texture_info(&like.format, &like.dimension, like.size, view)?;
        let slice = state.allocate_texture(info.into(), zeroed, Ownership::Private)?;
        Ok(Private::new(self, slice, state.memory.resolve(&slice)?.allocation))
    }
}
