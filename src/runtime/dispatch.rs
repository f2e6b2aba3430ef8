//! Turning a checked launch into dispatches, with the temporary buffers that some of its operands need.

use super::State;
use crate::backend::{Upload, Urgency};
use crate::cause::Cause;
use crate::command::{Bound, Command, Dispatch, Pipeline, Span, Workgroups, round_to_word};
use crate::data::AppTexture;
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{BufferUse, CheckedGrid, Launch, Operand, alignment};
use crate::memory::{Lineage, Need, Unexecuted};
use crate::stream::{BatchKind, Event};
use std::rc::Rc;

/// A buffer that is bound for the operand at `place`, during one launch.
struct Temporary {
    place: usize,
    span: Span,
    filled_by: Cause,
}

impl State {
    pub(super) fn dispatch(&mut self, launch: &Launch) -> Result<()> {
        let (backend, limits) = (self.stream.backend(), &self.properties.limits);
        let pipeline = self.library.pipeline(&launch.kernel, launch.variant, Urgency::Now, backend, limits)?;
        let counter = self.counter_pipeline(launch)?;
        let mut temporaries = Vec::new();
        let prepared = self.prepare(launch, &mut temporaries);
        if prepared.is_ok() {
            self.stream.join_batch(match launch.app_textures().next() {
                Some(_) => BatchKind::AppObjects,
                None if pipeline.compilation.succeeded() => BatchKind::Shared,
                None => BatchKind::NewPipeline(pipeline.id),
            });
            self.stream.trace(|| event(launch));
            self.record_dispatches(launch, pipeline, counter, &temporaries);
            let checked = self.run_checked(launch);
            self.stream.count_launch();
            self.pass_on_lineage(launch, &temporaries, checked.as_ref());
            self.copy_back(launch, &temporaries);
        }
        for (index, Temporary { span, .. }) in temporaries.iter().enumerate() {
            if !temporaries[..index].iter().any(|earlier| earlier.span.buffer.id == span.buffer.id) {
                self.stream.recycle(span.buffer.clone());
            }
        }
        prepared
    }

    /// Gives every operand its GPU buffer. That may submit, and a submit must not come between the staging of
    /// parameters and their dispatch, so it is all done first.
    fn prepare(&mut self, launch: &Launch, temporaries: &mut Vec<Temporary>) -> Result<()> {
        for (place, operand) in launch.operands.iter().enumerate() {
            match operand {
                Operand::Buffer(used) => {
                    if used.is_overwritten {
                        self.forget_contents(&used.region);
                    }
                    self.ensure_buffer(used.region.allocation, Need::Any);
                    if used.needs_copy {
                        let copy = self.copy_in(launch, place, used, temporaries);
                        temporaries.push(copy);
                    }
                }
                Operand::Bulk(data) => {
                    let span = self.stream.acquire_temporary(round_to_word(data.byte_length()), Need::Unlocked);
                    let written = self.stream.write(span.clone(), Upload::Host(data));
                    temporaries.push(Temporary { place, filled_by: span.buffer.creation.clone(), span });
                    written?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Two operands that read the same range share one copy.
    fn copy_in(&mut self, launch: &Launch, place: usize, used: &BufferUse, earlier: &[Temporary]) -> Temporary {
        let is_twin = |made: &&Temporary| match &launch.operands[made.place] {
            Operand::Buffer(other) => other.is_twin_of(used),
            _ => false,
        };
        if let Some(twin) = earlier.iter().find(is_twin) {
            return Temporary { place, span: twin.span.clone(), filled_by: twin.filled_by.clone() };
        }
        self.view_copies += 1;
        let from = self.span_of(&used.region);
        let span = self.stream.acquire_temporary(used.copy_bytes(), Need::Any);
        let to = span.part(used.lead_in, from.size);
        Temporary { place, span, filled_by: self.stream.copy(from, to) }
    }

    fn record_dispatches(
        &mut self,
        launch: &Launch,
        pipeline: Rc<Pipeline>,
        counter: Option<Rc<Pipeline>>,
        temporaries: &[Temporary],
    ) {
        let temporary = |place| temporaries.iter().find(|made| made.place == place).map(|made| made.span.clone());
        let mut resources = self.stream.new_resource_list();
        for (place, operand) in launch.operands.iter().enumerate() {
            resources.push(match operand {
                Operand::Buffer(used @ BufferUse { lead_in, .. }) => {
                    let span = temporary(place).unwrap_or_else(|| {
                        let (range, span) = (used.bound_range(), self.span_of(&used.region));
                        Span { offset: range.start, size: range.end - range.start, ..span }
                    });
                    Bound::Buffer { span, lead_in: *lead_in }
                }
                Operand::Packed(range, access) => {
                    let data = Upload::Borrowed(&launch.packed[range.clone()]);
                    self.stream.stage(data, alignment(*access, &self.properties.limits)).into()
                }
                Operand::Bulk(_) => temporary(place).expect("`prepare` has uploaded each large value").into(),
                Operand::AppTexture { texture, .. } => Bound::AppTexture(texture.clone()),
                Operand::Sampler(sampler) => Bound::Sampler(sampler.clone()),
            });
        }
        let workgroups = match launch.grid {
            CheckedGrid::Direct(counts) if !launch.variant.offsets_grid => Workgroups::Direct(counts),
            CheckedGrid::Direct(total) => return self.record_split(total, &pipeline, &resources),
            CheckedGrid::Counted(grid) => {
                let counter = counter.expect("a counted launch has its counter");
                return self.record_counted(launch, grid, [counter, pipeline], resources);
            }
            CheckedGrid::Indirect => match resources.pop() {
                Some(Bound::Buffer { span, .. }) => Workgroups::Indirect(span),
                _ => unreachable!("the counts of an indirect grid are the last operand"),
            },
        };
        self.stream.record(Command::Dispatch(Dispatch { pipeline, resources, workgroups }));
    }

    /// Each dispatch gets one more uniform, which tells the kernel where its part lies in the whole grid.
    fn record_split(&mut self, total: [u32; 3], pipeline: &Rc<Pipeline>, resources: &[Bound]) {
        for (base, counts) in CheckedGrid::split(total, &self.properties.limits) {
            let words = [base[0], base[1], base[2], 0, total[0], total[1], total[2], 0];
            let alignment = self.properties.limits[Limit::UniformAlignment];
            let offsets = self.stream.stage(Upload::Borrowed(bytemuck::bytes_of(&words)), alignment);
            let resources = resources.iter().cloned().chain([offsets.into()]).collect();
            let workgroups = Workgroups::Direct(counts);
            self.stream.record(Command::Dispatch(Dispatch { pipeline: pipeline.clone(), resources, workgroups }));
        }
    }

    /// A writable binding may be read too, so every allocation counts as an input.
    fn pass_on_lineage(&mut self, launch: &Launch, temporaries: &[Temporary], own_outcome: Option<&Cause>) {
        // A raw texture that is exposed or wrapped has an allocation, and so a lineage.
        let raw = |(_, texture, is_written): (_, &Rc<AppTexture>, _)| {
            Some((self.allocation_of(&texture.identity)?, is_written))
        };
        let raw: Vec<_> = launch.app_textures().filter_map(raw).collect();
        let used =
            launch.buffers().map(|(_, used)| (used.region.allocation, used.is_written())).chain(raw.iter().copied());
        let mut inputs = used.clone().map(|(id, _)| &self.memory[id].lineage);
        let causes = inputs.clone().filter_map(|lineage| lineage.cause.as_ref()).chain(own_outcome);
        let cause =
            Cause::join(causes.chain(temporaries.iter().map(|made| &made.filled_by)).chain([self.stream.batch()]));
        let unexecuted = self
            .properties
            .is_dry()
            .then(|| Unexecuted::after(inputs.find_map(|lineage| lineage.unexecuted.as_ref()), &launch.kernel.label));
        // Any other raw texture has no lineage, so what spoils one is for `sync` to report.
        if let Some(cause) = cause.as_ref().filter(|_| launch.app_textures().any(|(.., is_written)| is_written)) {
            self.stream.watch(cause.clone());
        }
        let lineage = Lineage { cause, unexecuted };
        for (id, _) in used.filter(|(_, is_written)| *is_written) {
            self.memory[id].lineage = lineage.clone();
        }
    }

    fn copy_back(&mut self, launch: &Launch, temporaries: &[Temporary]) {
        for made in temporaries {
            if let Operand::Buffer(used) = &launch.operands[made.place]
                && used.is_written()
            {
                let to = self.span_of(&used.region);
                let cause = self.stream.copy(made.span.part(used.lead_in, to.size), to);
                self.memory[used.region.allocation].lineage.add(&cause);
            }
        }
    }
}

fn event(launch: &Launch) -> Event {
    let names = |written: bool| {
        let buffers = launch.buffers().filter(|&(place, used)| launch.is_given(place) && used.is_written() == written);
        let buffers = buffers.map(|(place, used)| used.region.label.clone().unwrap_or_else(|| launch.name_of(place)));
        let textures = launch.app_textures().filter(|(.., is_written)| *is_written == written);
        buffers.chain(textures.map(|(place, ..)| launch.name_of(place))).collect()
    };
    let workgroups = if let CheckedGrid::Direct(counts) = launch.grid { Some(counts) } else { None };
    Event::Launch { label: launch.kernel.label.clone(), workgroups, reads: names(false), writes: names(true) }
}
