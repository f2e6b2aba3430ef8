//! The checks on a launch. Whatever can be known at the call is refused here, before anything has changed.
//!
//! Every launch passes through here, so success allocates nothing, and only a failure formats text.

use super::program::size_limit;
use super::{BufferUse, CheckedGrid, Grid, Kernel, Launch, Operand, Variant, alignment, lead_in, textures};
use crate::command::{Sampler, round_to_word};
use crate::data::{AppTexture, Bytes, DType, Slice, Value};
use crate::device::{Limit, Limits, Properties};
use crate::error::{Error, Result};
use crate::memory::{Memory, Region};
use crate::stream::MAX_STAGED_BYTES;
use crate::wgsl::{Access, Binding, Layout, Resource};
use crate::{error, fail};
use std::fmt;
use std::rc::Rc;

/// What a caller gives for one binding.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// Nothing, which suits only a binding that the entry point does not use.
    Unused,
    Buffer(Slice),
    /// A storage buffer for a kernel that can skip its lead-in, the bytes from the last aligned offset up to the
    /// slice. `Runtime::lead_in` counts them. The slice then needs no copy, whatever its offset.
    ///
    /// A binding of u32 takes any dtype, for the kernel to unpack. Give it the slice with its real dtype, because the
    /// tuner seeds and compares it by that.
    View {
        slice: Slice,
        /// The kernel writes all of the slice and reads none of it, so an earlier failure there does not spoil it.
        overwritten: bool,
    },
    /// A value that is already in its binding's layout.
    Bytes(&'a [u8]),
    /// A value for the packer.
    Plain(&'a Value),
    Texture(&'a Rc<AppTexture>),
    Sampler(&'a Rc<Sampler>),
}

/// Gives the argument for a binding, which has the given place among those of the entry point.
pub trait ArgumentFor<'a>: Fn(usize, &Binding) -> Argument<'a> {}

impl<'a, F: Fn(usize, &Binding) -> Argument<'a>> ArgumentFor<'a> for F {}

impl Argument<'_> {
    #[cold]
    pub(super) fn mismatch(self, expected: &str) -> Error {
        error!(InvalidArgument, "expected {expected}, got {self}")
    }
}

impl fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Unused => f.write_str("nothing"),
            Argument::Buffer(slice) | Argument::View { slice, .. } => slice.fmt(f),
            Argument::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Argument::Plain(value) => value.fmt(f),
            Argument::Texture(texture) => texture.fmt(f),
            Argument::Sampler(_) => f.write_str("a sampler"),
        }
    }
}

/// The memory of an earlier launch, for the next one to use again.
#[derive(Default)]
pub struct Spare {
    operands: Vec<Operand>,
    packed: Vec<u8>,
}

impl From<Launch> for Spare {
    fn from(Launch { mut operands, mut packed, .. }: Launch) -> Spare {
        operands.clear();
        packed.clear();
        packed.shrink_to(MAX_STAGED_BYTES as usize);
        Spare { operands, packed }
    }
}

impl Launch {
    pub(crate) fn check<'a>(
        kernel: &Kernel,
        argument_for: impl ArgumentFor<'a>,
        grid: Grid,
        Spare { operands, packed }: Spare,
        memory: &Memory,
        device: &Properties,
    ) -> Result<Launch> {
        let (variant, empty) = (Variant::default(), CheckedGrid::Direct([0; 3]));
        let mut launch = Launch { kernel: kernel.clone(), variant, operands, packed, grid: empty };
        launch.fill(kernel, argument_for, grid, memory, device).map_err(|error| kernel.blame(error))?;
        match kernel.program.known_failure(launch.variant) {
            Some(failure) => Err(failure.reported()),
            None => Ok(launch),
        }
    }

    fn fill<'a>(
        &mut self,
        kernel: &Kernel,
        argument_for: impl ArgumentFor<'a>,
        grid: Grid,
        memory: &Memory,
        device: &Properties,
    ) -> Result<()> {
        let (program, limits) = (&kernel.program, &device.limits);
        let counts = self.check_grid(grid, memory, limits).map_err(|error| error.within("grid"))?;
        for (place, binding) in program.entry.bindings.iter().enumerate() {
            let operand = self.operand(&binding.resource, argument_for(place, binding), memory, device);
            self.operands.push(operand.map_err(|error| error.within(format_args!("argument \"{}\"", binding.name)))?);
        }
        if let Some(region) = counts {
            let counts =
                BufferUse { region, access: Access::Read, lead_in: 0, is_overwritten: false, needs_copy: false };
            self.operands.push(Operand::Buffer(counts));
        }
        self.check_aliasing()?;
        self.variant.unfiltered = textures::unfiltered(&program.entry.bindings, &self.operands, device);
        Ok(())
    }

    /// Gives where the counts of an indirect grid are.
    fn check_grid(&mut self, grid: Grid, memory: &Memory, limits: &Limits) -> Result<Option<Region>> {
        let program = &self.kernel.program;
        self.grid = grid.check(program.entry.workgroup_size, limits)?;
        self.variant.offsets_grid = self.grid.is_oversized(limits);
        if self.variant.offsets_grid {
            let uniforms = program.count(Limit::UniformBuffers) + 1;
            limits.check(Limit::UniformBuffers, "the number of uniforms, with one for a grid this large,", uniforms)?;
        }
        let Grid::Indirect(counts) = grid else { return Ok(None) };
        Ok(Some(Region { bytes: 12, ..memory.resolve(&counts)? }))
    }

    fn operand(
        &mut self,
        resource: &Resource,
        given: Argument,
        memory: &Memory,
        device: &Properties,
    ) -> Result<Operand> {
        let Resource::Buffer { access, layout } = resource else { return textures::operand(resource, given, device) };
        let (access, limits, start) = (*access, &device.limits, self.packed.len());
        match given {
            Argument::Buffer(slice) => self.buffer(&slice, 0, access, layout, memory, limits).map(Operand::Buffer),
            Argument::View { slice, overwritten } => {
                let bound = if layout.dtype() == Some(DType::U32) { slice.words() } else { slice };
                let mut used = self.buffer(&bound, lead_in(&slice, limits), access, layout, memory, limits)?;
                used.region.dtype = slice.dtype;
                Ok(Operand::Buffer(BufferUse { is_overwritten: overwritten, ..used }))
            }
            Argument::Texture(_) | Argument::Sampler(_) | Argument::Plain(Value::AppBuffer(_)) => {
                Err(given.mismatch("a DeviceBuffer (`copyFrom` brings in a GPUBuffer)"))
            }
            _ if access == Access::ReadWrite => Err(given.mismatch("a DeviceBuffer, because the binding is writable")),
            Argument::Unused => Err(given.mismatch("a DeviceBuffer or a plain value")),
            Argument::Bytes(bytes) => {
                self.packed.extend_from_slice(bytes);
                // WGSL rounds a struct's size up to its alignment, where the Rust struct may end earlier.
                self.packed.resize(self.packed.len().max(start + layout.min_bytes() as usize), 0);
                self.packed_from(start, access, limits)
            }
            Argument::Plain(value) => match layout.as_packed(value) {
                Some(bytes) if bytes.byte_length() > MAX_STAGED_BYTES => bulk(bytes.clone(), access, limits),
                _ => layout.pack(value, &mut self.packed).and_then(|()| self.packed_from(start, access, limits)),
            },
        }
    }

    fn buffer(
        &self,
        slice: &Slice,
        lead_in: u64,
        access: Access,
        layout: &Layout,
        memory: &Memory,
        limits: &Limits,
    ) -> Result<BufferUse> {
        let mut region =
            if access == Access::ReadWrite { memory.resolve_writable(slice) } else { memory.resolve(slice) }?;
        if let Some(dtype) = layout.dtype().filter(|&dtype| dtype != slice.dtype) {
            let (name, given) = (memory.name(slice), slice.dtype.name());
            fail!(InvalidArgument, "expected {} elements, but {name} holds {given}; `as` reinterprets", dtype.name());
        }
        if lead_in + region.bytes < layout.min_bytes() && !self.grid.is_empty() {
            let (name, least) = (memory.name(slice), layout.min_bytes());
            fail!(InvalidArgument, "expected at least {least} bytes, but {name} has {}", region.bytes);
        }
        if access == Access::Uniform {
            region.bytes = region.bytes.min(layout.min_bytes());
        }
        limits.check(size_limit(access), "the size in bytes", region.padded_bytes())?;
        let needs_copy = (region.offset - lead_in) & (alignment(access, limits) - 1) != 0;
        Ok(BufferUse { region, access, lead_in, is_overwritten: false, needs_copy })
    }

    /// The operand for the value that was packed last.
    fn packed_from(&mut self, start: usize, access: Access, limits: &Limits) -> Result<Operand> {
        let size = (self.packed.len() - start) as u64;
        if size <= MAX_STAGED_BYTES.min(limits[size_limit(access)]) {
            return Ok(Operand::Packed(start..self.packed.len(), access));
        }
        bulk(self.packed.split_off(start).into(), access, limits)
    }

    /// Refuses a written argument that overlaps another. WebGPU is stricter, because it tracks usage by whole buffer:
    /// what shares a buffer with a written argument must be writable too, and be bound apart from it. Whatever is not
    /// gets a copy.
    fn check_aliasing(&mut self) -> Result<()> {
        for place in 0..self.operands.len() {
            for other in 0..self.operands.len() {
                let overlaps = match self.operands.get_disjoint_mut([place, other]) {
                    Ok([Operand::Buffer(written), Operand::Buffer(other)])
                        if written.is_written() && written.region.allocation == other.region.allocation =>
                    {
                        let (ours, theirs) = (written.bound_range(), other.bound_range());
                        let is_apart = other.is_written() && (ours.end <= theirs.start || theirs.end <= ours.start);
                        other.needs_copy |= !written.needs_copy && !is_apart;
                        written.region.overlaps(&other.region)
                    }
                    Ok([Operand::Texture { texture, is_written: true }, Operand::Texture { texture: other, .. }]) => {
                        texture.id == other.id
                    }
                    _ => false,
                };
                if overlaps {
                    let (written, other) = (self.name_of(place), self.name_of(other));
                    fail!(Aliasing, "argument \"{written}\" is writable and overlaps \"{other}\"");
                }
            }
        }
        Ok(())
    }
}

fn bulk(bytes: Bytes, access: Access, limits: &Limits) -> Result<Operand> {
    limits.check(size_limit(access), "the size in bytes", round_to_word(bytes.byte_length()))?;
    limits.check(Limit::BufferSize, "the size in bytes", round_to_word(bytes.byte_length()))?;
    Ok(Operand::Bulk(bytes))
}
