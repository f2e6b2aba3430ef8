//! Launches whose number of threads only the GPU knows. A small kernel of our own turns the count into numbers of
//! workgroups, just before the dispatches that need them. It is part of the launch, so traces and counts show only one.

use super::{Op, State};
use crate::backend::{Upload, Urgency};
use crate::command::{Bound, Command, Dispatch, Pipeline, Span, Workgroups};
use crate::data::DType;
use crate::device::{Limit, Limits};
use crate::error::Result;
use crate::kernel::{BufferUse, CountedGrid, Generated, Kernel, Launch, Operand, Variant};
use crate::memory::Ownership;
use crate::wgsl::Access;
use bytemuck::{Pod, Zeroable, bytes_of};
use std::rc::Rc;

/// Each part begins with the uniform of a kernel that offsets its grid. The dispatch's own counts follow.
const OFFSETS_BYTES: u64 = 32;
const COUNTS_BYTES: u64 = 12;
const PART_BYTES: u64 = 64;

/// As in `counted.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Counting {
    count_place: u32,
    max_threads: u32,
    threads_per_workgroup: u32,
    workgroups_per_part: u32,
    part_count: u32,
    part_stride: u32,
}

/// The kernel's key in the library.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Counter;

fn part_stride(limits: &Limits) -> u64 {
    limits[Limit::UniformAlignment].max(PART_BYTES)
}

impl State {
    /// The arguments of the dispatches are in an allocation like any other. So it counts against `memoryLimit`, and is
    /// scratch to the tuner and a temporary to a graph.
    pub(super) fn perform_counted(&mut self, mut launch: Box<Launch>, grid: CountedGrid) -> Result<()> {
        launch.counter = Some(self.counter()?);
        let bytes = u64::from(grid.parts) * part_stride(&self.properties.limits);
        self.properties.limits.check(Limit::StorageBindingSize, "the size of the grid's arguments in bytes", bytes)?;
        let parts = self.memory.allocate(DType::U32, bytes / 4, false, Ownership::Private)?;
        let performed = self.memory.resolve(&parts).and_then(|region| {
            let used = BufferUse { is_overwritten: true, ..BufferUse::in_place(region, Access::ReadWrite) };
            launch.operands.push(Operand::Buffer(used));
            self.perform(Op::Launch(launch))
        });
        self.remove_handle(parts.handle);
        performed
    }

    fn counter(&mut self) -> Result<Kernel> {
        if let Some(kernel) = self.library.find_generated(&Counter) {
            return Ok(kernel);
        }
        let text = include_str!("counted.wgsl").into();
        self.library.add_generated(&Counter, Generated { label: "count", text, ..Default::default() }, &self.properties)
    }

    /// The counting kernel is ours and known to be valid. So unlike a new pipeline of the app's, it needs no batch to
    /// itself.
    pub(super) fn counter_pipeline(&mut self, launch: &Launch) -> Result<Option<Rc<Pipeline>>> {
        let (backend, limits) = (self.stream.backend(), &self.properties.limits);
        let pipeline = |kernel| self.library.pipeline(kernel, Variant::default(), Urgency::Now, backend, limits);
        launch.counter.as_ref().map(pipeline).transpose()
    }

    /// `resources` has one for each of the launch's operands, of which the last two are the count and the parts.
    pub(super) fn record_counted(
        &mut self,
        launch: &Launch,
        grid: CountedGrid,
        [counter, pipeline]: [Rc<Pipeline>; 2],
        mut resources: Vec<Bound>,
    ) {
        let own = resources.split_off(resources.len() - 2);
        let [Bound::Buffer { lead_in, .. }, Bound::Buffer { span: parts, .. }] = &own[..] else {
            unreachable!("the last operands of a counted launch are buffers")
        };
        let (limits, parts) = (&self.properties.limits, parts.clone());
        let stride = part_stride(limits);
        let counting = Counting {
            count_place: (lead_in / 4) as u32,
            max_threads: grid.max_threads,
            threads_per_workgroup: launch.kernel.program.entry.workgroup_size[0],
            workgroups_per_part: u32::try_from(limits[Limit::WorkgroupsPerDimension]).unwrap_or(u32::MAX),
            part_count: grid.parts,
            part_stride: (stride / 16) as u32,
        };
        let uniform = self.stream.stage(Upload::Borrowed(bytes_of(&counting)), limits[Limit::UniformAlignment]);
        let (arguments, workgroups) = ([uniform.into()].into_iter().chain(own).collect(), Workgroups::Direct([1; 3]));
        self.stream.record(Command::Dispatch(Dispatch { pipeline: counter, resources: arguments, workgroups }));

        for part in parts.pieces(stride) {
            let offsets: Option<Span> = launch.variant.offsets_grid.then(|| part.part(0, OFFSETS_BYTES));
            self.stream.record(Command::Dispatch(Dispatch {
                pipeline: pipeline.clone(),
                resources: resources.iter().cloned().chain(offsets.map(Bound::from)).collect(),
                workgroups: match grid.fixed_workgroups {
                    Some(workgroups) => Workgroups::Direct([workgroups, 1, 1]),
                    None => Workgroups::Indirect(part.part(OFFSETS_BYTES, COUNTS_BYTES)),
                },
            }));
        }
    }
}
