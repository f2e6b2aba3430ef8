//! The usual launch, in one pass with no intermediate form: whole, aligned, distinct buffers and small plain values,
//! for a kernel that has compiled, with nothing recording or tracing. It refuses nothing. At any doubt it declines,
//! having changed nothing, and `Launch::check` decides.
//!
//! The crate is optimised for size, where iterator adapters stay calls. Hence the plain loops.

use super::{Runtime, State};
use crate::backend::Upload;
use crate::cause::Cause;
use crate::command::{Bound, Command, Dispatch, Span, Workgroups};
use crate::data::{DType, Slice, Value};
use crate::device::Limit;
use crate::kernel::{Kernel, alignment, dimensions, size_limit};
use crate::memory::{AllocationId, Lineage, Need, Region, Unexecuted};
use crate::stream::{Company, MAX_STAGED_BYTES};
use crate::wgsl::{Access, Binding, Layout, Resource};

/// Gives the arguments one by one, in the order of the kernel's bindings.
pub trait Arguments {
    /// Takes the next argument if it is a buffer.
    fn buffer(&mut self) -> Option<Slice>;
    fn pack(&mut self, layout: &Layout, packed: &mut Vec<u8>) -> Option<()>;
}

/// Arguments by name.
struct Named<'a> {
    find: &'a dyn Fn(&str) -> &'a Value,
    bindings: &'a [Binding],
}

impl<'a> Named<'a> {
    fn next(&self) -> &'a Value {
        self.bindings.first().map_or(&Value::Nothing, |binding| (self.find)(&binding.name))
    }
}

impl Arguments for Named<'_> {
    fn buffer(&mut self) -> Option<Slice> {
        let Value::Buffer(slice) = *self.next() else { return None };
        self.bindings.split_off_first();
        Some(slice)
    }

    fn pack(&mut self, layout: &Layout, packed: &mut Vec<u8>) -> Option<()> {
        match self.next() {
            Value::Packed(bytes) => packed.extend_from_slice(bytes),
            Value::Array(_) => return None,
            plain => layout.pack(plain, packed).ok()?,
        }
        self.bindings.split_off_first().map(drop)
    }
}

#[derive(Clone, Copy)]
struct Use {
    /// None for a plain value, whose range is then in `Scratch::packed`.
    allocation: Option<AllocationId>,
    access: Access,
    offset: u64,
    bytes: u64,
}

/// Kept between launches, to spare the allocator.
#[derive(Default)]
pub(super) struct Scratch {
    uses: Vec<Use>,
    packed: Vec<u8>,
    causes: Vec<Cause>,
}

impl Runtime {
    pub(super) fn launch_record_quickly(&self, kernel: &Kernel, args: &Value, grid: &Value) -> Option<()> {
        let (Value::Record(given), Value::Record(grid)) = (args, grid) else { return None };
        let [(kind, size)] = &grid[..] else { return None };
        let (of_threads, counts) = (&**kind == "threads", dimensions(size).ok()?);
        let is_usual = given.len() == kernel.program.entry.bindings.len() && (of_threads || &**kind == "workgroups");
        (is_usual && self.launch_named_quickly(kernel, &|name| args.get(name), counts, of_threads)).then_some(())
    }

    pub(super) fn launch_named_quickly<'a>(
        &self,
        kernel: &'a Kernel,
        find: &'a dyn Fn(&str) -> &'a Value,
        [x, y, z]: [u64; 3],
        of_threads: bool,
    ) -> bool {
        let args = &mut Named { find, bindings: &kernel.program.entry.bindings };
        (x | y | z) >> 32 == 0 && self.launch_quickly(kernel, args, [x as u32, y as u32, z as u32], of_threads)
    }

    /// `counts` are of threads, or else of workgroups. Returns whether it launched.
    pub fn launch_quickly(
        &self,
        kernel: &Kernel,
        args: &mut dyn Arguments,
        counts: [u32; 3],
        of_threads: bool,
    ) -> bool {
        let state = &mut *self.state();
        let is_plain_run = state.end.is_none() && state.frames.is_empty() && !state.stream.traces.is_active();
        let Some(pipeline) = kernel.program.compiled_pipeline() else { return false };
        let (entry, most) =
            (&kernel.program.entry, state.properties.limits[Limit::WorkgroupsPerDimension].min(1 << 16));
        let mut workgroups = counts;
        for (axis, count) in workgroups.iter_mut().enumerate() {
            *count = if of_threads { count.div_ceil(entry.workgroup_size[axis]) } else { *count };
            if *count == 0 || u64::from(*count) > most || entry.workgroup_size[axis] > 1 << 15 {
                return false;
            }
        }
        if !is_plain_run || state.gather(&entry.bindings, args).is_none() {
            return false;
        }
        let resources = state.bind_gathered();
        state.stream.record(Command::Dispatch(Dispatch {
            pipeline,
            resources,
            workgroups: Workgroups::Direct(workgroups),
        }));
        state.stream.count_launch();
        state.pass_on_gathered_lineage(kernel);
        state.stream.end_operation();
        true
    }
}

impl State {
    #[inline(always)]
    fn gather(&mut self, bindings: &[Binding], args: &mut dyn Arguments) -> Option<()> {
        let (Scratch { uses, packed, .. }, limits) = (&mut self.scratch, &self.properties.limits);
        uses.clear();
        packed.clear();
        for binding in bindings {
            let Resource::Buffer { access, layout } = &binding.resource else { return None };
            let (access, largest) = (*access, limits[size_limit(*access)]);
            let Some(slice) = args.buffer() else {
                let offset = packed.len() as u64;
                args.pack(layout, packed)?;
                let bytes = packed.len() as u64 - offset;
                if access == Access::ReadWrite || bytes > MAX_STAGED_BYTES || bytes > largest {
                    return None;
                }
                uses.push(Use { allocation: None, access, offset, bytes });
                continue;
            };
            let id = self.memory.handle(slice.handle)?.allocation;
            let (allocation, bytes) = (&self.memory[id], slice.byte_length());
            let is_usual = self.memory.is_of_current_device(allocation)
                && (allocation.buffer.is_some() || self.stream.memory_limit == u64::MAX)
                && !matches!(layout.dtype(), Some(dtype) if dtype != slice.dtype)
                && (layout.min_bytes() <= bytes && bytes <= largest && bytes & 3 == 0)
                && (slice.offset + bytes <= allocation.bytes && slice.offset & (alignment(access, limits) - 1) == 0);
            for earlier in &*uses {
                if earlier.allocation == Some(id)
                    && (access == Access::ReadWrite || earlier.access == Access::ReadWrite)
                {
                    return None;
                }
            }
            is_usual.then_some(())?;
            uses.push(Use { allocation: Some(id), access, offset: slice.offset, bytes });
        }
        Some(())
    }

    fn bind_gathered(&mut self) -> Vec<Bound> {
        let count = self.scratch.uses.len();
        // Taking a buffer may submit, so it all comes before the parameters are staged.
        for place in 0..count {
            if let Use { allocation: Some(allocation), offset, bytes, .. } = self.scratch.uses[place]
                && !matches!(&self.memory[allocation].buffer, Some(buffer) if buffer.creation.succeeded())
            {
                self.back(&Region { allocation, offset, bytes, dtype: DType::U8, label: None }, Need::Any);
            }
        }
        self.stream.enter(Company::Any);
        let mut resources = self.stream.spare_resources.pop().unwrap_or_default();
        for &Use { allocation, access, offset, bytes } in &self.scratch.uses {
            let buffer = if let Some(allocation) = allocation { &self.memory[allocation].buffer } else { &None };
            resources.push(Bound::Buffer(match buffer {
                Some(buffer) => Span { buffer: buffer.clone(), offset, size: bytes },
                None => {
                    let data = Upload::Borrowed(&self.scratch.packed[offset as usize..(offset + bytes) as usize]);
                    self.stream.stage(data, alignment(access, &self.properties.limits))
                }
            }));
        }
        resources
    }

    fn pass_on_gathered_lineage(&mut self, kernel: &Kernel) {
        let (Scratch { uses, causes, .. }, mut earlier) = (&mut self.scratch, None);
        causes.push(self.stream.batch().clone());
        for used in &*uses {
            let Some(allocation) = used.allocation else { continue };
            let lineage = &self.memory[allocation].lineage;
            match &lineage.cause {
                Some(cause) if !cause.succeeded() => causes.push(cause.clone()),
                _ => {}
            }
            earlier = earlier.or(lineage.unexecuted.as_ref());
        }
        let unexecuted = if self.properties.is_dry { Some(Unexecuted::after(earlier, &kernel.label)) } else { None };
        let lineage = Lineage { cause: Cause::join_open(causes), unexecuted };
        for used in &*uses {
            if let Use { allocation: Some(allocation), access: Access::ReadWrite, .. } = *used {
                self.memory[allocation].lineage = lineage.clone();
            }
        }
    }
}
