//! The checks on a launch. Whatever can be known at the call is refused here, before anything has changed.
//!
//! Every launch passes through here, so success allocates nothing, and only a failure formats text.

use super::binding_limits::{alignment, lead_in, size_limit};
use super::{Argument, Arguments, BufferUse, CheckedGrid, Grid, Kernel, Launch, Operand, Program};
use super::{copies, filtering, textures};
use crate::command::round_to_word;
use crate::data::{Bytes, DType, Value};
use crate::device::{Limit, Limits, Properties};
use crate::error::Result;
use crate::fail;
use crate::memory::{Memory, Region};
use crate::stream::MAX_STAGED_BYTES;
use crate::wgsl::{Access, Layout, Resource};

impl Launch {
    /// Makes this, which `Launch::new` or `Launch::clear` has left empty, the launch of `kernel` with these arguments.
    pub(crate) fn check(
        &mut self,
        kernel: &Kernel,
        arguments: &mut dyn Arguments,
        grid: &Grid,
        memory: &Memory,
        device: &Properties,
    ) -> Result<()> {
        self.kernel.clone_from(kernel);
        self.check_and_fill(&kernel.program, arguments, grid, memory, device).map_err(|error| kernel.blame(error))?;
        kernel.program.known_failure(self.variant).map_or(Ok(()), |failure| Err(failure.reported()))
    }

    fn check_and_fill(
        &mut self,
        program: &Program,
        arguments: &mut dyn Arguments,
        grid: &Grid,
        memory: &Memory,
        device: &Properties,
    ) -> Result<()> {
        program.refusal.clone().map_or(Ok(()), Err)?;
        self.check_grid(grid, &device.limits).map_err(|error| error.within("grid"))?;
        for binding in &program.entry.bindings {
            let added = arguments.next(binding).and_then(|given| self.add(&binding.resource, &given, memory, device));
            added.map_err(|error| error.within(format_args!("argument \"{}\"", binding.name)))?;
        }
        if let Grid::Indirect(counts) = grid {
            let region = Region { bytes: 12, ..memory.resolve(counts).map_err(|error| error.within("grid"))? };
            self.operands.push(Operand::Buffer(BufferUse::in_place(region, Access::Read)));
        }
        self.check_aliasing()?;
        // A dispatch before the kernel's own reads the count, so the kernel is free to bind it, and even to write it.
        if let Grid::Counted { count, .. } = grid {
            let region = Region { bytes: 4, ..memory.resolve(count).map_err(|error| error.within("grid"))? };
            let lead_in = region.offset & (alignment(Access::Read, &device.limits) - 1);
            self.operands.push(Operand::Buffer(BufferUse { lead_in, ..BufferUse::in_place(region, Access::Read) }));
        }
        self.variant.unfiltered = filtering::check(&program.entry, &self.operands, memory, device)?;
        Ok(())
    }

    fn check_grid(&mut self, grid: &Grid, limits: &Limits) -> Result<()> {
        let program = &self.kernel.program;
        self.grid = grid.check(program.entry.workgroup_size, limits)?;
        let uniforms = || program.count(Limit::UniformBuffers) + 1;
        // One indirect dispatch is slower, but needs no uniform for the offsets.
        if let CheckedGrid::Counted(counted) = &mut self.grid
            && uniforms() > limits[Limit::UniformBuffers]
        {
            counted.fixed_workgroups = None;
        }
        self.variant.offsets_grid = self.grid.needs_offsets(limits);
        if self.variant.offsets_grid {
            let uniforms = uniforms();
            limits.check(Limit::UniformBuffers, "the number of uniforms, with one for a grid this large,", uniforms)?;
        }
        Ok(())
    }

    /// Checks one argument, and adds its operand.
    fn add(&mut self, resource: &Resource, given: &Argument, memory: &Memory, device: &Properties) -> Result<()> {
        let Resource::Buffer { access, layout } = resource else {
            return textures::operand(resource, *given, memory, device).map(|operand| self.operands.push(operand));
        };
        let (access, limits) = (*access, &device.limits);
        let (slice, lead_in, is_overwritten) = match given {
            Argument::Buffer(slice) => (slice, 0, false),
            Argument::View { slice, overwritten } => (slice, lead_in(slice, limits), *overwritten),
            _ => return self.add_plain(given, access, layout, limits),
        };
        let is_unpacked_by_kernel = matches!(given, Argument::View { .. }) && layout.dtype() == Some(DType::U32);
        let (real_dtype, slice) = (slice.dtype, if is_unpacked_by_kernel { &slice.words() } else { slice });
        let mut region = Region { dtype: real_dtype, ..memory.resolve(slice)? };
        if access == Access::ReadWrite {
            memory.check_writable(slice, &region)?;
        }
        if let Some(dtype) = layout.dtype().filter(|&dtype| dtype != slice.dtype) {
            let (name, given) = (memory.name(slice), slice.dtype.name());
            fail!(InvalidArgument, "expected {} elements, but {name} holds {given}; `as` reinterprets", dtype.name());
        }
        if lead_in + region.bytes < layout.min_bytes() && !self.grid.is_empty() {
            let (name, least) = (memory.name(slice), layout.min_bytes());
            fail!(InvalidArgument, "expected at least {least} bytes, but {name} has {}", slice.byte_length());
        }
        if access == Access::Uniform {
            region.bytes = region.bytes.min(layout.min_bytes());
        }
        limits.check(size_limit(access), "the size in bytes", region.padded_bytes())?;
        let needs_copy = (region.offset - lead_in) & (alignment(access, limits) - 1) != 0;
        self.operands.push(Operand::Buffer(BufferUse { region, access, lead_in, is_overwritten, needs_copy }));
        Ok(())
    }

    fn add_plain(&mut self, given: &Argument, access: Access, layout: &Layout, limits: &Limits) -> Result<()> {
        let start = self.packed.len();
        match *given {
            Argument::DeviceTexture(_)
            | Argument::AppTexture(_)
            | Argument::Sampler(_)
            | Argument::Plain(Value::AppBuffer(_)) => {
                return Err(given.mismatch("a DeviceBuffer (`wrap` or `copyFrom` brings in a GPUBuffer)"));
            }
            _ if access == Access::ReadWrite => {
                return Err(given.mismatch("a DeviceBuffer, because the binding is writable"));
            }
            Argument::Bytes(bytes) => {
                self.packed.extend_from_slice(bytes);
                // WGSL rounds a struct's size up to its alignment, where the Rust struct may end earlier.
                self.packed.resize(self.packed.len().max(start + layout.min_bytes() as usize), 0);
            }
            Argument::Plain(value) => match layout.as_packed(value) {
                Some(bytes) if bytes.byte_length() > MAX_STAGED_BYTES => {
                    return self.add_bulk(bytes.clone(), access, limits);
                }
                _ => layout.pack(value, &mut self.packed)?,
            },
            _ => return Err(given.mismatch("a DeviceBuffer or a plain value")),
        }
        if (self.packed.len() - start) as u64 > MAX_STAGED_BYTES.min(limits[size_limit(access)]) {
            let bytes = self.packed.split_off(start).into();
            return self.add_bulk(bytes, access, limits);
        }
        self.operands.push(Operand::Packed(start..self.packed.len(), access));
        Ok(())
    }

    fn add_bulk(&mut self, bytes: Bytes, access: Access, limits: &Limits) -> Result<()> {
        limits.check(size_limit(access), "the size in bytes", round_to_word(bytes.byte_length()))?;
        limits.check(Limit::BufferSize, "the size in bytes", round_to_word(bytes.byte_length()))?;
        self.operands.push(Operand::Bulk(bytes));
        Ok(())
    }

    fn check_aliasing(&mut self) -> Result<()> {
        let mut shares_a_buffer = false;
        for (place, written) in self.operands.iter().enumerate().filter(|(_, operand)| operand.is_written()) {
            for (other, operand) in self.operands.iter().enumerate().filter(|&(other, _)| other != place) {
                let overlaps = match (written, operand) {
                    (Operand::Buffer(a), Operand::Buffer(b)) if a.region.allocation == b.region.allocation => {
                        shares_a_buffer = true;
                        a.region.overlaps(&b.region)
                    }
                    (Operand::AppTexture { texture: a, .. }, Operand::AppTexture { texture: b, .. }) => {
                        a.identity.id == b.identity.id
                    }
                    (Operand::AppTexture { texture, .. }, Operand::Buffer(used))
                    | (Operand::Buffer(used), Operand::AppTexture { texture, .. }) => {
                        texture.identity.allocation == Some(used.region.allocation.0)
                    }
                    _ => false,
                };
                if overlaps {
                    let (written, other) = (self.name_of(place), self.name_of(other));
                    fail!(Aliasing, "argument \"{written}\" is writable and overlaps \"{other}\"");
                }
            }
        }
        if shares_a_buffer {
            copies::separate(&mut self.operands);
        }
        Ok(())
    }
}
