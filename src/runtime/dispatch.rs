//! Turning a checked launch into dispatches, with the copies that its temporaries need.

use super::State;
use crate::backend::{Upload, Urgency};
use crate::cause::Cause;
use crate::collect::Collect;
use crate::command::{Bound, Command, Dispatch, Pipeline, Span, Workgroups, round_to_word};
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{Argument, Grid, Launch, alignment};
use crate::memory::{Lineage, Need, Region, Unexecuted};
use crate::stream::{Company, Event};
use std::rc::Rc;

/// Stands in for the argument at `place` during one launch.
struct Temporary {
    place: usize,
    span: Span,
    filled_by: Cause,
}

impl State {
    pub(super) fn dispatch(&mut self, launch: &Launch) -> Result<()> {
        let (backend, limits) = (&mut *self.stream.backend, &self.properties.limits);
        let pipeline = self.library.pipeline(&launch.kernel, launch.variant, Urgency::Now, backend, limits)?;
        let mut temporaries = Vec::new();
        let prepared = self.prepare(launch, &mut temporaries);
        if prepared.is_ok() {
            self.stream.enter(match launch.textures().next() {
                Some(_) => Company::Foreign,
                None if pipeline.compilation.succeeded() => Company::Any,
                None => Company::Pipeline(pipeline.id),
            });
            self.stream.trace(|| event(launch));
            self.record_dispatches(launch, pipeline, &temporaries);
            self.stream.count_launch();
            self.pass_on_lineage(launch, &temporaries);
            self.copy_back(launch, &temporaries);
        }
        for (index, Temporary { span, .. }) in temporaries.iter().enumerate() {
            if !temporaries[..index].iter().any(|earlier| earlier.span.buffer.id == span.buffer.id) {
                self.stream.release(span.buffer.clone(), true);
            }
        }
        prepared
    }

    /// Everything that may submit, so that no submit comes between the parameters and their dispatch.
    fn prepare(&mut self, launch: &Launch, temporaries: &mut Vec<Temporary>) -> Result<()> {
        for (place, region, _) in launch.regions() {
            let from = self.back(region, Need::Any);
            if !launch.needs_temporary(place, region, &self.properties.limits) {
                continue;
            }
            let twin = launch.regions().find(|(_, other, _)| other.is_same_range(region)).map(|(twin, ..)| twin);
            let (span, filled_by) = match temporaries.iter().find(|made| Some(made.place) == twin) {
                Some(made) => (made.span.clone(), made.filled_by.clone()),
                None => {
                    let span = self.temporary(from.size, Need::Any);
                    (span.clone(), self.stream.copy(from, span))
                }
            };
            temporaries.push(Temporary { place, span, filled_by });
        }
        for (place, argument) in launch.arguments.iter().enumerate() {
            if let Argument::Bulk(data) = argument {
                let span = self.temporary(round_to_word(data.byte_length()), Need::Unlocked);
                let written = self.stream.write(span.clone(), Upload::Host(data));
                temporaries.push(Temporary { place, filled_by: span.buffer.creation.clone(), span });
                written?;
            }
        }
        Ok(())
    }

    fn temporary(&mut self, size: u64, need: Need) -> Span {
        Span { buffer: self.stream.acquire(size, need).0, offset: 0, size }
    }

    fn span_of(&mut self, place: usize, region: &Region, temporaries: &[Temporary]) -> Span {
        match (temporaries.iter().find(|made| made.place == place), &self.memory[region.allocation].buffer) {
            (Some(made), _) => made.span.clone(),
            (None, Some(buffer)) => Span { buffer: buffer.clone(), offset: region.offset, size: region.padded_bytes() },
            (None, None) => self.back(region, Need::Any),
        }
    }

    fn record_dispatches(&mut self, launch: &Launch, pipeline: Rc<Pipeline>, temporaries: &[Temporary]) {
        let mut resources = Vec::with_capacity(pipeline.slots.len());
        for (place, argument) in launch.arguments.iter().enumerate() {
            match argument {
                Argument::Buffer { region, .. } => {
                    resources.push(Bound::Buffer(self.span_of(place, region, temporaries)))
                }
                Argument::Packed(range, access) => {
                    let data = Upload::Borrowed(&launch.packed[range.clone()]);
                    resources.push(Bound::Buffer(self.stream.stage(data, alignment(*access, &self.properties.limits))));
                }
                Argument::Bulk(_) => {
                    let made = temporaries.iter().filter(|made| made.place == place);
                    resources.extend(made.map(|made| Bound::Buffer(made.span.clone())));
                }
                Argument::Texture { texture, .. } => resources.push(Bound::Texture(texture.clone())),
                Argument::Sampler { descriptor, .. } => resources.push(Bound::Sampler(descriptor.clone())),
            }
        }
        let workgroups = match &launch.grid {
            Grid::Indirect(counts) => Workgroups::Indirect(self.span_of(launch.arguments.len(), counts, temporaries)),
            Grid::Direct(counts) if !launch.variant.offsets_grid => Workgroups::Direct(*counts),
            Grid::Direct(total) => return self.record_split(*total, &pipeline, &resources),
        };
        self.stream.record(Command::Dispatch(Dispatch { pipeline, resources, workgroups }));
    }

    fn record_split(&mut self, total: [u32; 3], pipeline: &Rc<Pipeline>, resources: &[Bound]) {
        for (base, counts) in Grid::split(total, &self.properties.limits) {
            let words = [base[0], base[1], base[2], 0, total[0], total[1], total[2], 0];
            let alignment = self.properties.limits[Limit::UniformAlignment];
            let offsets = Bound::Buffer(self.stream.stage(Upload::Borrowed(bytemuck::bytes_of(&words)), alignment));
            let resources = resources.iter().cloned().chain([offsets]).collect_vec();
            let workgroups = Workgroups::Direct(counts);
            self.stream.record(Command::Dispatch(Dispatch { pipeline: pipeline.clone(), resources, workgroups }));
        }
    }

    /// A writable binding may be read too, so every region counts as an input.
    fn pass_on_lineage(&mut self, launch: &Launch, temporaries: &[Temporary]) {
        let inputs = launch.regions().map(|(_, region, _)| &self.memory[region.allocation].lineage);
        let causes = inputs.clone().filter_map(|lineage| lineage.cause.as_ref());
        let cause =
            Cause::join(causes.chain(temporaries.iter().map(|made| &made.filled_by)).chain([self.stream.batch()]));
        let earlier = inputs.filter_map(|lineage| lineage.unexecuted.as_ref()).next();
        let unexecuted = self.properties.is_dry.then(|| Unexecuted::after(earlier, &launch.kernel.label));
        // A texture has no lineage, so what spoils one is for `sync` to report.
        if let Some(cause) = cause.as_ref().filter(|_| launch.textures().any(|(.., is_written)| is_written)) {
            self.stream.watch(cause.clone());
        }
        for (_, region, _) in launch.regions().filter(|(.., is_written)| *is_written) {
            self.memory[region.allocation].lineage = Lineage { cause: cause.clone(), unexecuted: unexecuted.clone() };
        }
    }

    fn copy_back(&mut self, launch: &Launch, temporaries: &[Temporary]) {
        for made in temporaries {
            if let Some((_, region, true)) = launch.regions().find(|(place, ..)| *place == made.place) {
                let to = self.span_of(made.place, region, &[]);
                let cause = self.stream.copy(made.span.clone(), to);
                self.memory[region.allocation].lineage.add(&cause);
            }
        }
    }
}

fn event(launch: &Launch) -> Event {
    let names = |written: bool| {
        let buffers = launch.regions().filter(|(.., is_written)| *is_written == written);
        let buffers = buffers.map(|(place, region, _)| region.label.clone().unwrap_or_else(|| launch.name_of(place)));
        let textures = launch.textures().filter(|(.., is_written)| *is_written == written);
        buffers.chain(textures.map(|(place, ..)| launch.name_of(place))).collect_vec()
    };
    let workgroups = if let Grid::Direct(counts) = launch.grid { Some(counts) } else { None };
    Event::Launch { label: launch.kernel.label.clone(), workgroups, reads: names(false), writes: names(true) }
}
