//! Checking a launch. Whatever can be known at the call is refused here, before anything has changed.

use super::program::size_limit;
use super::{Grid, Kernel, Variant, foreign};
use crate::collect::Collect;
use crate::command::round_to_word;
use crate::data::{Bytes, Foreign, Slice, Value};
use crate::device::{Limit, Limits, Properties};
use crate::error::Result;
use crate::memory::{Memory, Region};
use crate::stream::MAX_STAGED_BYTES;
use crate::wgsl::{Access, Binding, Layout, Resource};
use crate::{error, fail};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub struct Launch {
    pub kernel: Kernel,
    pub variant: Variant,
    /// One for each of the entry point's bindings.
    pub arguments: Vec<Argument>,
    /// The plain values, packed.
    pub packed: Vec<u8>,
    pub grid: Grid,
}

#[derive(Clone)]
pub enum Argument {
    Buffer {
        region: Region,
        access: Access,
    },
    /// A range of `Launch::packed`.
    Packed(Range<usize>, Access),
    /// A plain value too large for the parameter ring.
    Bulk(Bytes),
    Texture {
        texture: Rc<Foreign>,
        is_written: bool,
    },
    Sampler {
        descriptor: Rc<Value>,
        filters: bool,
    },
}

impl Launch {
    pub fn check(kernel: &Kernel, args: &Value, grid: &Value, memory: &Memory, device: &Properties) -> Result<Launch> {
        let launch = Launch::read(kernel, args, grid, memory, device)
            .map_err(|error| error.within(format_args!("kernel \"{}\"", kernel.label)))?;
        match kernel.program.known_failure(launch.variant) {
            Some(failure) => Err(failure.reported()),
            None => Ok(launch),
        }
    }

    fn read(kernel: &Kernel, args: &Value, grid: &Value, memory: &Memory, device: &Properties) -> Result<Launch> {
        let (program, limits) = (&kernel.program, &device.limits);
        let bindings = &program.entry.bindings;
        for (name, _) in args.fields()? {
            if !bindings.iter().any(|binding| binding.name == *name) && !program.module.wgsl.declares_binding(name) {
                let names: Vec<&str> = bindings.iter().map(|binding| &*binding.name).collect_vec();
                fail!(InvalidArgument, "there is no argument \"{name}\"; the kernel takes {}", names.join(", "));
            }
        }
        let grid = Grid::parse(grid, program.entry.workgroup_size, memory, limits)
            .map_err(|error| error.within(format_args!("grid")))?;
        let variant = Variant { offsets_grid: grid.is_oversized(limits), unfiltered: 0 };
        if variant.offsets_grid {
            let uniforms = program.count(Limit::UniformBuffers) + 1;
            limits.check(Limit::UniformBuffers, "the number of uniforms, with one for a grid this large,", uniforms)?;
        }
        let arguments = Vec::with_capacity(bindings.len());
        let mut launch = Launch { kernel: kernel.clone(), variant, arguments, packed: Vec::new(), grid };
        for Binding { name, resource, .. } in bindings {
            let argument = launch.argument(resource, args.get(name), memory, device);
            launch.arguments.push(argument.map_err(|error| error.within(format_args!("argument \"{name}\"")))?);
        }
        launch.check_aliasing()?;
        launch.variant.unfiltered = foreign::unfiltered(bindings, &launch.arguments, device);
        Ok(launch)
    }

    fn argument(
        &mut self,
        resource: &Resource,
        given: &Value,
        memory: &Memory,
        device: &Properties,
    ) -> Result<Argument> {
        let Resource::Buffer { access, layout } = resource else { return foreign::argument(resource, given, device) };
        match given {
            Value::Buffer(slice) => self.buffer(slice, *access, layout, memory, &device.limits),
            Value::Foreign(_) => Err(given.mismatch("a DeviceBuffer (`copyFrom` brings in a GPUBuffer)")),
            _ if *access == Access::ReadWrite => Err(given.mismatch("a DeviceBuffer, because the binding is writable")),
            Value::Nothing => Err(given.mismatch("a DeviceBuffer or a plain value")),
            _ => self.plain(given, *access, layout, &device.limits),
        }
    }

    fn buffer(
        &self,
        slice: &Slice,
        access: Access,
        layout: &Layout,
        memory: &Memory,
        limits: &Limits,
    ) -> Result<Argument> {
        let mut region =
            if access == Access::ReadWrite { memory.resolve_writable(slice) } else { memory.resolve(slice) }?;
        if let Some(dtype) = layout.dtype().filter(|&dtype| dtype != slice.dtype) {
            let (name, given) = (memory.name(slice), slice.dtype.name());
            fail!(InvalidArgument, "expected {} elements, but {name} holds {given}; `as` reinterprets", dtype.name());
        }
        if region.bytes < layout.min_bytes() && !self.grid.is_empty() {
            let (name, least) = (memory.name(slice), layout.min_bytes());
            fail!(InvalidArgument, "expected at least {least} bytes, but {name} has {}", region.bytes);
        }
        if access == Access::Uniform {
            region.bytes = region.bytes.min(layout.min_bytes());
        }
        limits.check(size_limit(access), "the size in bytes", region.padded_bytes())?;
        Ok(Argument::Buffer { region, access })
    }

    fn plain(&mut self, given: &Value, access: Access, layout: &Layout, limits: &Limits) -> Result<Argument> {
        let start = self.packed.len();
        let bulk = match given {
            Value::Array(array)
                if layout.is_dense() && layout.dtype() == Some(array.dtype) && fits(&array.bytes, layout) =>
            {
                array.bytes.clone()
            }
            _ => {
                match given {
                    Value::Packed(bytes) => self.packed.extend_from_slice(bytes),
                    _ => layout.pack(given, &mut self.packed)?,
                }
                let size = (self.packed.len() - start) as u64;
                if size <= MAX_STAGED_BYTES.min(limits[size_limit(access)]) {
                    return Ok(Argument::Packed(start..self.packed.len(), access));
                }
                self.packed.split_off(start).into()
            }
        };
        limits.check(size_limit(access), "the size in bytes", round_to_word(bulk.byte_length()))?;
        limits.check(Limit::BufferSize, "the size in bytes", round_to_word(bulk.byte_length()))?;
        Ok(Argument::Bulk(bulk))
    }

    /// Each range of GPU memory that the launch uses: the buffer arguments by their place, then indirect counts.
    pub fn regions(&self) -> impl Iterator<Item = (usize, &Region, bool)> + Clone {
        let buffers = self.arguments.iter().enumerate().filter_map(|(place, argument)| match argument {
            Argument::Buffer { region, access } => Some((place, region, *access == Access::ReadWrite)),
            _ => None,
        });
        let counts =
            if let Grid::Indirect(counts) = &self.grid { Some((self.arguments.len(), counts, false)) } else { None };
        buffers.chain(counts)
    }

    pub fn textures(&self) -> impl Iterator<Item = (usize, &Rc<Foreign>, bool)> {
        self.arguments.iter().enumerate().filter_map(|(place, argument)| match argument {
            Argument::Texture { texture, is_written } => Some((place, texture, *is_written)),
            _ => None,
        })
    }

    pub fn name_of(&self, place: usize) -> Rc<str> {
        let binding = self.kernel.program.entry.bindings.get(place);
        binding.map_or_else(|| "indirectWorkgroups".into(), |binding| binding.name.clone())
    }

    fn check_aliasing(&self) -> Result<()> {
        let clash = |written, other| {
            let (written, other) = (self.name_of(written), self.name_of(other));
            Err(error!(Aliasing, "argument \"{written}\" is writable and overlaps \"{other}\""))
        };
        for (place, written, _) in self.regions().filter(|(.., is_written)| *is_written) {
            if let Some((other, ..)) = self.regions().find(|(other, it, _)| *other != place && it.overlaps(written)) {
                return clash(place, other);
            }
        }
        for (place, written, _) in self.textures().filter(|(.., is_written)| *is_written) {
            if let Some((other, ..)) = self.textures().find(|(other, it, _)| *other != place && it.id() == written.id())
            {
                return clash(place, other);
            }
        }
        Ok(())
    }

    /// WebGPU binds only at aligned offsets, and tracks usage by whole buffer, so that one buffer cannot be both
    /// read-only and writable in a dispatch. Such a range goes through a temporary.
    pub fn needs_temporary(&self, place: usize, region: &Region, limits: &Limits) -> bool {
        let is_aligned = |region: &Region, access| region.offset & (alignment(access, limits) - 1) == 0;
        let access =
            if let Some(Argument::Buffer { access, .. }) = self.arguments.get(place) { Some(*access) } else { None };
        let is_written_in_place = |(_, other, is_written): (usize, &Region, bool)| {
            is_written && other.allocation == region.allocation && is_aligned(other, Access::ReadWrite)
        };
        access.is_some_and(|access| !is_aligned(region, access))
            || (access != Some(Access::ReadWrite) && self.regions().any(is_written_in_place))
    }
}

pub fn alignment(access: Access, limits: &Limits) -> u64 {
    limits[if access == Access::Uniform { Limit::UniformAlignment } else { Limit::StorageAlignment }]
}

/// Whether dense bytes are a whole value of the layout, and too many for the parameter ring.
fn fits(bytes: &Bytes, layout: &Layout) -> bool {
    let extra = bytes.byte_length().checked_sub(layout.min_bytes());
    bytes.byte_length() > MAX_STAGED_BYTES && extra.is_some_and(|extra| extra.is_multiple_of(layout.stride()))
}
