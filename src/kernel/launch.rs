//! A launch that has passed its checks.

use super::{CheckedGrid, Kernel, Variant};
use crate::command::Sampler;
use crate::data::{AppTexture, Bytes};
use crate::memory::Region;
use crate::stream::MAX_STAGED_BYTES;
use crate::wgsl::Access;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub struct Launch {
    pub kernel: Kernel,
    pub variant: Variant,
    /// One for each of the entry point's bindings, and then those of the grid: see `CheckedGrid`.
    pub operands: Vec<Operand>,
    /// The small plain values, packed.
    pub packed: Vec<u8>,
    pub grid: CheckedGrid,
    /// For a counted grid, the kernel that works out its dispatches.
    pub counter: Option<Kernel>,
}

#[derive(Clone)]
pub enum Operand {
    /// An allocation, which is a buffer or a `DeviceTexture`.
    Buffer(BufferUse),
    /// A range of `Launch::packed`.
    Packed(Range<usize>, Access),
    /// A plain value too large for the parameter ring.
    Bulk(Bytes),
    /// A raw texture or view of the app's.
    AppTexture {
        texture: Rc<AppTexture>,
        is_written: bool,
    },
    Sampler(Rc<Sampler>),
}

#[derive(Clone)]
pub struct BufferUse {
    pub region: Region,
    pub access: Access,
    /// The bytes before the region that are bound with it. See `Argument::View`.
    pub lead_in: u64,
    /// The kernel writes all of the region and reads none of it.
    pub is_overwritten: bool,
    /// WebGPU cannot bind the region in place, so the kernel gets a temporary copy.
    pub needs_copy: bool,
}

impl BufferUse {
    /// A use that binds exactly the region, where it lies.
    pub fn in_place(region: Region, access: Access) -> BufferUse {
        BufferUse { region, access, lead_in: 0, is_overwritten: false, needs_copy: false }
    }

    pub fn of_texture(region: Region, is_written: bool) -> BufferUse {
        BufferUse::in_place(region, if is_written { Access::ReadWrite } else { Access::Read })
    }

    pub fn is_written(&self) -> bool {
        self.access == Access::ReadWrite
    }

    /// The size of a temporary copy, which has room for the lead-in because the kernel skips that.
    pub fn copy_bytes(&self) -> u64 {
        self.lead_in + self.region.padded_bytes()
    }

    /// Whether both bind the same bytes, so that one copy serves them.
    pub fn is_twin_of(&self, other: &BufferUse) -> bool {
        self.region.is_same_range(&other.region) && self.lead_in == other.lead_in
    }

    /// The bytes of the allocation that the binding covers.
    pub fn bound_range(&self) -> Range<u64> {
        self.region.offset - self.lead_in..self.region.offset + self.region.padded_bytes()
    }
}

impl Operand {
    pub fn is_written(&self) -> bool {
        match self {
            Operand::Buffer(used) => used.is_written(),
            Operand::AppTexture { is_written, .. } => *is_written,
            _ => false,
        }
    }
}

impl Launch {
    /// An empty launch, for `Launch::check` to fill.
    pub(crate) fn new(kernel: &Kernel) -> Launch {
        Launch {
            kernel: kernel.clone(),
            variant: Variant::default(),
            operands: Vec::new(),
            packed: Vec::new(),
            grid: CheckedGrid::Direct([0; 3]),
            counter: None,
        }
    }

    /// Lets go of the operands, and keeps the memory for the next launch.
    pub(crate) fn clear(&mut self) {
        self.operands.clear();
        self.counter = None;
        self.packed.clear();
        self.packed.shrink_to(MAX_STAGED_BYTES as usize);
    }

    /// Each use of GPU memory, with its place among the operands.
    pub fn buffers(&self) -> impl Iterator<Item = (usize, &BufferUse)> + Clone {
        self.operands.iter().enumerate().filter_map(|(place, operand)| match operand {
            Operand::Buffer(used) => Some((place, used)),
            _ => None,
        })
    }

    /// Each raw texture of the app's, with its place among the operands and whether it is written.
    pub fn app_textures(&self) -> impl Iterator<Item = (usize, &Rc<AppTexture>, bool)> {
        self.operands.iter().enumerate().filter_map(|(place, operand)| match operand {
            Operand::AppTexture { texture, is_written } => Some((place, texture, *is_written)),
            _ => None,
        })
    }

    /// The buffer that says how large the grid is, where only the GPU knows that.
    pub fn grid_source(&self) -> Option<&Region> {
        match self.operands.get(self.kernel.program.entry.bindings.len()) {
            Some(Operand::Buffer(used)) => Some(&used.region),
            _ => None,
        }
    }

    /// Whether the operand is one that the caller gave.
    pub fn is_given(&self, place: usize) -> bool {
        place <= self.kernel.program.entry.bindings.len()
    }

    pub fn name_of(&self, place: usize) -> Rc<str> {
        let binding = self.kernel.program.entry.bindings.get(place);
        let of_grid = if matches!(self.grid, CheckedGrid::Indirect) { "indirectWorkgroups" } else { "threads" };
        binding.map_or_else(|| of_grid.into(), |binding| binding.name.clone())
    }
}
