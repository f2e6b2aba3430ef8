//! A dry backend that logs its calls, can fail one of them, and can hold back its verdicts as a real device does.

use sluice::backend::dry::DryBackend;
use sluice::backend::{Backend, Interval, Progress, Timing, Upload, Urgency};
use sluice::cause::{Cause, Task, Verdict};
use sluice::command::{Command, Dispatch, GpuBuffer, PipelineSpec, Rows, Shader, Span, Usage};
use sluice::data::{AppImage, Bytes, TextureInfo};
use sluice::device::Limits;
use sluice::error;
use sluice::error::{Code, Diagnostic, Error, Result};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::task::Poll;

/// The numbers are buffers' ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    CreateBuffer(Usage),
    CreateTexture,
    DestroyBuffer(u64),
    WriteBuffer(u64),
    WriteRows(u64),
    CreatePipeline,
    /// It cannot fail by itself, but the device may be lost there.
    Prepare,
    Submit,
    /// It only sends uploads on their way, and cannot be invalid.
    EmptySubmit,
    Map(Usage),
    ReadMapped,
    WriteMapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The call fails, with this code.
    Refusal(Code),
    /// From this call on, no work takes effect and nothing can be read.
    Loss,
}

/// The part of a device that the test keeps.
#[derive(Default)]
pub struct Probe {
    pub calls: RefCell<Vec<Call>>,
    /// The fault to inject, with the place in `calls` where it strikes.
    pub fault: Cell<Option<(usize, Fault)>>,
    /// The places in `calls` of those that were made inside `Rig::doubtfully`.
    pub doubtful_calls: RefCell<Vec<Range<usize>>>,
    pub defers_verdicts: Cell<bool>,
    pub is_lost: Cell<bool>,
    deferred: RefCell<Vec<(Verdict, Result<()>)>>,
}

pub const INJECTED: &str = "an injected fault";

impl Probe {
    pub fn device(self: &Rc<Self>, limits: &Limits) -> Box<dyn Backend> {
        self.is_lost.set(false);
        Box::new(Device { dry: DryBackend::new(limits.clone()), probe: self.clone() })
    }

    pub fn give_verdicts(&self) {
        self.deferred.take().into_iter().for_each(|(verdict, outcome)| verdict.settle(outcome));
    }

    pub fn live_buffers(&self) -> usize {
        let count = |is_counted: fn(&&Call) -> bool| self.calls.borrow().iter().filter(is_counted).count();
        count(|call| matches!(call, Call::CreateBuffer(_) | Call::CreateTexture))
            - count(|call| matches!(call, Call::DestroyBuffer(_)))
    }

    fn enter(&self, call: Call) -> Result<()> {
        let place = self.calls.borrow().len();
        self.calls.borrow_mut().push(call);
        match self.fault.get() {
            Some((at, Fault::Refusal(code))) if at == place => return Err(Error::new(code, INJECTED)),
            Some((at, Fault::Loss)) if at == place => self.is_lost.set(true),
            _ => {}
        }
        Ok(())
    }

    fn settle(&self, verdict: Verdict, outcome: Result<()>) {
        self.deferred.borrow_mut().push((verdict, outcome));
        if !self.defers_verdicts.get() {
            self.give_verdicts();
        }
    }
}

/// Lets other work run, by being pending once.
pub async fn next_turn() {
    let mut has_waited = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending })
        .await
}

struct Device {
    dry: DryBackend,
    probe: Rc<Probe>,
}

/// What a failed creation gives. As in WebGPU, it voids any submit that uses it.
struct Invalid;

impl Device {
    fn create(&mut self, call: Call, size: u64, usage: Usage, verdict: Verdict) -> Box<dyn Any> {
        let outcome = self.probe.enter(call);
        self.probe.settle(verdict, outcome.clone());
        if outcome.is_ok() { self.dry.create_buffer(size, usage, Cause::pending().1) } else { Box::new(Invalid) }
    }

    fn execute(&mut self, commands: &[Command]) -> Result<()> {
        if commands.iter().flat_map(Command::dispatches).any(|it| it.pipeline.raw.is::<Invalid>()) {
            return Err(error!(Internal, "an invalid pipeline was used"));
        }
        let (execution, verdict) = Cause::pending();
        self.dry.submit(commands, Timing::Off, verdict);
        execution.failure().map_or(Ok(()), Err)
    }
}

impl Backend for Device {
    fn create_buffer(&mut self, size: u64, usage: Usage, verdict: Verdict) -> Box<dyn Any> {
        self.create(Call::CreateBuffer(usage), size, usage, verdict)
    }

    fn create_texture(&mut self, info: &TextureInfo, verdict: Verdict) -> Box<dyn Any> {
        self.create(Call::CreateTexture, info.byte_length(), Usage::Storage, verdict)
    }

    fn wrap(&mut self, object: &dyn Any, is_texture: bool) -> Box<dyn Any> {
        self.dry.wrap(object, is_texture)
    }

    fn destroy_buffer(&mut self, buffer: &GpuBuffer) {
        let call = Call::DestroyBuffer(buffer.id);
        assert!(!self.probe.calls.borrow().contains(&call), "buffer {} was destroyed twice", buffer.id);
        self.probe.enter(call).unwrap();
        self.dry.destroy_buffer(buffer);
    }

    fn write_buffer(&mut self, to: &Span, data: Upload<'_>) -> Result<()> {
        self.probe.enter(Call::WriteBuffer(to.buffer.id))?;
        if to.buffer.raw.is::<Invalid>() { Ok(()) } else { self.dry.write_buffer(to, data) }
    }

    fn write_rows(&mut self, to: &Rows, data: Upload<'_>) -> Result<()> {
        let texture = &to.texture.buffer;
        self.probe.enter(Call::WriteRows(texture.id))?;
        if texture.raw.is::<Invalid>() { Ok(()) } else { self.dry.write_rows(to, data) }
    }

    fn write_image(&mut self, to: &GpuBuffer, image: &AppImage, verdict: Verdict) -> Result<()> {
        self.dry.write_image(to, image, verdict)
    }

    fn create_shader(&mut self, text: &str) -> Box<dyn Any> {
        self.dry.create_shader(text)
    }

    fn diagnostics(&mut self, shader: &Shader) -> Task<Vec<Diagnostic>> {
        self.dry.diagnostics(shader)
    }

    fn create_pipeline(&mut self, _: &PipelineSpec<'_>, _: Urgency, verdict: Verdict) -> Box<dyn Any> {
        let outcome = self.probe.enter(Call::CreatePipeline);
        self.probe.settle(verdict, outcome.clone());
        if outcome.is_ok() { Box::new(()) } else { Box::new(Invalid) }
    }

    fn prepare(&mut self, dispatches: &[Dispatch]) -> Box<dyn Any> {
        self.probe.enter(Call::Prepare).unwrap();
        self.dry.prepare(dispatches)
    }

    fn submit(&mut self, commands: &[Command], _: Timing, verdict: Verdict) -> Option<Task<Vec<Interval>>> {
        let entered = self.probe.enter(if commands.is_empty() { Call::EmptySubmit } else { Call::Submit });
        let outcome = entered.and_then(|()| if self.probe.is_lost.get() { Ok(()) } else { self.execute(commands) });
        self.probe.settle(verdict, outcome);
        None
    }

    fn finished(&mut self, urgency: Urgency) -> Task<()> {
        self.dry.finished(urgency)
    }

    fn follow(&mut self, progress: &Rc<Progress>) {
        self.dry.follow(progress);
    }

    fn map(&mut self, staging: &Span) -> Task<Result<()>> {
        match self.probe.enter(Call::Map(staging.buffer.usage)) {
            // As on a real device, the news of the loss arrives first.
            _ if self.probe.is_lost.get() => Box::pin(async {
                next_turn().await;
                Err(error!(Internal, "the mapping was aborted"))
            }),
            Err(refusal) => Box::pin(async { Err(refusal) }),
            Ok(()) => self.dry.map(staging),
        }
    }

    fn read_mapped(&mut self, from: &Span, into: &Bytes, offset: u64) -> Result<()> {
        self.probe.enter(Call::ReadMapped)?;
        if self.probe.is_lost.get() {
            return Err(error!(DeviceLost, "the result was gone"));
        }
        self.dry.read_mapped(from, into, offset)
    }

    fn write_mapped(&mut self, to: &Span, data: &Bytes) -> Result<()> {
        self.probe.enter(Call::WriteMapped)?;
        self.dry.write_mapped(to, data)
    }

    fn unmap(&mut self, staging: &GpuBuffer) {
        self.dry.unmap(staging);
    }

    fn now(&self) -> f64 {
        self.dry.now()
    }

    fn bind_groups_created(&self) -> u64 {
        self.dry.bind_groups_created()
    }
}
