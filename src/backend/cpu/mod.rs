//! A dry device whose kernels execute. Ordering, validation and transfers are the dry device's own, and dispatches go
//! to the executor.

mod bindings;
mod launches;
mod unwritten;

pub use launches::Printer;

use super::dry::{self, DryBackend};
use super::{Backend, Interval, Progress, Timing, Upload, Urgency};
use crate::cause::{Cause, Task, Verdict};
use crate::command::{Command, GpuBuffer, Pipeline, PipelineSpec, Rows, Shader, Span, Usage};
use crate::data::{AppImage, Bytes, TextureInfo};
use crate::device::{BackendKind, Profile, Properties};
use crate::error::{Diagnostic, Result};
use crate::executor::{LANGUAGE_FEATURES, Program, Settings, Source, check_room, lower};
use crate::fail;
use launches::LaunchUnderWay;
use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;
use unwritten::Unwritten;

pub struct CpuBackend {
    device: DryBackend,
    settings: Settings,
    printer: Printer,
    unwritten: Unwritten,
    launch: Option<LaunchUnderWay>,
}

/// The text is read when it is first needed, as only then is it known where the app's part of it lies.
struct CpuShader {
    text: String,
    source: OnceCell<Result<Rc<Source>>>,
}

struct CpuPipeline {
    program: Result<Rc<Program>>,
    offsets_grid: bool,
}

fn source_of(shader: &Shader) -> Result<Rc<Source>> {
    let Some(CpuShader { text, source }) = shader.raw.downcast_ref() else { fail!(Internal, "a foreign shader") };
    source.get_or_init(|| Source::read(text, shader).map(Rc::new)).clone()
}

/// The program, and whether its last binding tells where the dispatch lies in a larger grid.
fn program_of(pipeline: &Pipeline) -> Result<(Rc<Program>, bool)> {
    let Some(CpuPipeline { program, offsets_grid }) = pipeline.raw.downcast_ref() else {
        fail!(Internal, "a foreign pipeline");
    };
    Ok((program.clone()?, *offsets_grid))
}

impl CpuBackend {
    /// The device becomes the profile, as a dry one does. If that has subgroups and `settings` has no width for them,
    /// they get the profile's least.
    pub fn open(
        mut settings: Settings,
        profile: Option<&Profile>,
        printer: Printer,
    ) -> Result<(CpuBackend, Properties)> {
        let wgsl_features = LANGUAGE_FEATURES.map(Rc::from).into();
        let mut properties = Properties { backend: BackendKind::Cpu, wgsl_features, ..Properties::dry() };
        if let Some(profile) = profile {
            properties = properties.with_profile(profile).map_err(|error| error.within("profile"))?;
        }
        if properties.has("subgroups") {
            settings.subgroup_size.get_or_insert(properties.subgroup_min_size.clamp(4, 128).next_power_of_two() as u32);
        } else if settings.subgroup_size.is_some() {
            properties.features.push("subgroups".into());
        }
        if let Some(width) = settings.subgroup_size {
            (properties.subgroup_min_size, properties.subgroup_max_size) = (width.into(), width.into());
        }
        let (device, unwritten) = (DryBackend::new(properties.limits.clone()), Unwritten::default());
        Ok((CpuBackend { device, settings, printer, unwritten, launch: None }, properties))
    }

    fn execute(&mut self, command: &Command) -> Result<()> {
        match command {
            Command::Dispatch(_) | Command::Sequence(_) => command.dispatches().iter().for_each(|it| self.dispatch(it)),
            _ => {
                dry::execute(command)?;
                self.unwritten.follow(command);
            }
        }
        Ok(())
    }
}

impl Backend for CpuBackend {
    fn create_buffer(&mut self, size: u64, usage: Usage, verdict: Verdict) -> Box<dyn Any> {
        self.device.create_buffer(size, usage, verdict)
    }

    fn create_texture(&mut self, info: &TextureInfo, verdict: Verdict) -> Box<dyn Any> {
        self.device.create_texture(info, verdict)
    }

    fn wrap(&mut self, object: &dyn Any, is_texture: bool) -> Box<dyn Any> {
        self.device.wrap(object, is_texture)
    }

    fn destroy_buffer(&mut self, buffer: &GpuBuffer) {
        self.unwritten.forget(buffer);
        self.device.destroy_buffer(buffer);
    }

    fn write_buffer(&mut self, to: &Span, data: Upload<'_>) -> Result<()> {
        check_room(to.size)?;
        self.device.write_buffer(to, data).map(|()| self.unwritten.clear(to))
    }

    fn write_rows(&mut self, to: &Rows, data: Upload<'_>) -> Result<()> {
        check_room(to.padded_bytes()).and_then(|()| self.device.write_rows(to, data))
    }

    fn write_image(&mut self, to: &GpuBuffer, image: &AppImage, verdict: Verdict) -> Result<()> {
        self.device.write_image(to, image, verdict)
    }

    fn begin_launch(&mut self, label: &Rc<str>) {
        self.launch = Some(LaunchUnderWay::new(label));
    }

    fn end_launch(&mut self) -> Option<Cause> {
        self.launch.take()?.end(&self.printer)
    }

    fn tracks_unwritten(&self) -> bool {
        self.settings.checks.uninitialized
    }

    fn mark_unwritten(&mut self, span: &Span, bytes: u64) {
        self.unwritten.mark(span, bytes);
    }

    fn first_unwritten(&self, span: &Span) -> Option<u64> {
        self.unwritten.first_in(span)
    }

    fn create_shader(&mut self, text: &str) -> Box<dyn Any> {
        Box::new(CpuShader { text: text.into(), source: OnceCell::new() })
    }

    fn diagnostics(&mut self, shader: &Shader) -> Task<Vec<Diagnostic>> {
        let found = source_of(shader).err().map(|error| error.diagnostics().to_vec()).unwrap_or_default();
        self.device.after_a_wait(found)
    }

    fn create_pipeline(&mut self, spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> Box<dyn Any> {
        let program = source_of(spec.shader).and_then(|source| lower(&source, spec, &self.settings)).map(Rc::new);
        match &program {
            Ok(_) => _ = self.device.create_pipeline(spec, urgency, verdict),
            Err(error) => verdict.settle(Err(error.clone())),
        }
        Box::new(CpuPipeline { program, offsets_grid: spec.offsets_grid })
    }

    fn submit(&mut self, commands: &[Command], _timing: Timing, verdict: Verdict) -> Option<Task<Vec<Interval>>> {
        let outcome = (commands.iter().flat_map(Command::dispatches))
            .try_for_each(|dispatch| program_of(&dispatch.pipeline).map(drop))
            .and_then(|()| self.device.validate(commands))
            .and_then(|()| commands.iter().try_for_each(|command| self.execute(command)));
        verdict.settle(outcome);
        None
    }

    fn finished(&mut self, urgency: Urgency) -> Task<()> {
        self.device.finished(urgency)
    }

    fn follow(&mut self, progress: &Rc<Progress>) {
        self.device.follow(progress);
    }

    fn time_has_passed(&mut self) {
        self.device.time_has_passed();
    }

    fn map(&mut self, staging: &Span) -> Task<Result<()>> {
        self.device.map(staging)
    }

    fn read_mapped(&mut self, from: &Span, into: &Bytes, offset: u64) -> Result<()> {
        self.device.read_mapped(from, into, offset)
    }

    fn write_mapped(&mut self, to: &Span, data: &Bytes) -> Result<()> {
        check_room(to.size).and_then(|()| self.device.write_mapped(to, data))
    }

    fn unmap(&mut self, staging: &GpuBuffer) {
        self.device.unmap(staging);
    }

    fn now(&self) -> f64 {
        self.device.now()
    }

    fn bind_groups_created(&self) -> u64 {
        0
    }
}
