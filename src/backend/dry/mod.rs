//! A device with no GPU. It keeps WebGPU's ordering and refuses what WebGPU refuses, so that a broken lock shows
//! here too. Writes, fills and copies take effect; a dispatch leaves zeros where it could have written.

mod contents;
mod rows;
mod validate;

pub(super) use contents::Contents;

use super::{Backend, Interval, Progress, Timing, Upload, Urgency};
use crate::cause::{Task, Verdict};
use crate::command::{Bound, Command, GpuBuffer, PipelineSpec, Rows, Shader, Span, Usage};
use crate::data::{AppImage, Bytes, TextureInfo};
use crate::device::Limits;
use crate::error::{Diagnostic, Result};
use crate::fail;
use std::any::Any;
use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};

pub struct DryBackend {
    pub(super) limits: Limits,
    /// A real device says whether a pipeline is valid only once the app waits. Batching depends on that.
    unanswered: Rc<RefCell<Vec<Verdict>>>,
    /// Likewise, it is seen to finish its work only once the app waits, or other tasks have run.
    followed: Weak<Progress>,
}

#[derive(Default)]
pub(super) struct DryBuffer {
    pub contents: Contents,
    is_destroyed: bool,
    is_mapped: bool,
}

/// Each wrap of a buffer shares its state.
type Raw = Rc<RefCell<DryBuffer>>;

pub(super) fn state(buffer: &GpuBuffer) -> Result<RefMut<'_, DryBuffer>> {
    match buffer.raw.downcast_ref::<Raw>().map(|raw| raw.borrow_mut()) {
        Some(state) if !state.is_destroyed && !buffer.creation.has_failed() => Ok(state),
        _ => fail!(Internal, "a buffer that is destroyed or invalid was used"),
    }
}

impl DryBackend {
    pub fn new(limits: Limits) -> Self {
        DryBackend { limits, unanswered: Rc::default(), followed: Weak::new() }
    }

    pub(super) fn validate(&self, commands: &[Command]) -> Result<()> {
        commands.iter().try_for_each(|command| validate::command(command, &self.limits))
    }

    pub(super) fn after_a_wait<T: 'static>(&self, result: T) -> Task<T> {
        let unanswered = self.unanswered.clone();
        Box::pin(async move {
            answer(&unanswered);
            result
        })
    }
}

fn answer(unanswered: &RefCell<Vec<Verdict>>) {
    unanswered.take().into_iter().for_each(|verdict| verdict.settle(Ok(())));
}

/// Fills the span with the data from `offset` on, and with zeros where that has ended.
fn store(to: &Span, data: Upload<'_>, offset: u64) -> Result<()> {
    let mut padded = Bytes::zeroed_vec(to.size)?;
    data.read_rest(offset, &mut padded);
    state(&to.buffer)?.contents.write(to.offset, padded);
    Ok(())
}

pub(super) fn execute(command: &Command) -> Result<()> {
    let fill = |span: &Span, word| state(&span.buffer).map(|mut to| to.contents.fill(span.offset, span.size, word));
    match command {
        Command::Clear(span) => fill(span, [0; 4]),
        Command::Repeat(span) => {
            let word = state(&span.buffer)?.contents.word_at(span.offset);
            fill(span, word)
        }
        Command::Copy { from, to } => {
            state(&to.buffer)?.contents.copy(to.offset, &state(&from.buffer)?.contents, from.offset, from.size);
            Ok(())
        }
        Command::ToRows { from, to } => rows::copy_in(from, to),
        Command::FromRows { from, to } => rows::copy_out(from, to),
        Command::Restride { from, to, strides, .. } => rows::restride(from, to, *strides),
        Command::Import { to, .. } => fill(to, [0; 4]),
        Command::Dispatch(_) | Command::Sequence(_) => command.dispatches().iter().try_for_each(|dispatch| {
            dispatch.pipeline.slots.iter().zip(&dispatch.resources).try_for_each(|(slot, bound)| match bound {
                Bound::Buffer { span, lead_in } if slot.resource.is_writable() => {
                    fill(&span.part(*lead_in, span.size - lead_in), [0; 4])
                }
                _ => Ok(()),
            })
        }),
    }
}

impl Backend for DryBackend {
    fn create_buffer(&mut self, _size: u64, _usage: Usage, verdict: Verdict) -> Box<dyn Any> {
        verdict.settle(Ok(()));
        Box::new(Raw::default())
    }

    fn create_texture(&mut self, info: &TextureInfo, verdict: Verdict) -> Box<dyn Any> {
        self.create_buffer(info.byte_length(), Usage::Storage, verdict)
    }

    /// A dry runtime wraps nothing. In the runtime's own tests, the object is one that a dry device has created.
    fn wrap(&mut self, object: &dyn Any, _is_texture: bool) -> Box<dyn Any> {
        Box::new(object.downcast_ref::<Raw>().cloned().unwrap_or_default())
    }

    fn destroy_buffer(&mut self, buffer: &GpuBuffer) {
        if let Ok(mut state) = state(buffer) {
            *state = DryBuffer { is_destroyed: true, ..DryBuffer::default() };
        }
    }

    fn write_buffer(&mut self, to: &Span, data: Upload<'_>) -> Result<()> {
        validate::span(to)?;
        store(to, data, 0)
    }

    fn write_rows(&mut self, to: &Rows, data: Upload<'_>) -> Result<()> {
        let words = to.within(&to.texture);
        store(&words, data, words.offset)
    }

    fn write_image(&mut self, _to: &GpuBuffer, _image: &AppImage, _verdict: Verdict) -> Result<()> {
        fail!(Internal, "a dry device takes an image only as its pixels")
    }

    fn create_shader(&mut self, _text: &str) -> Box<dyn Any> {
        Box::new(())
    }

    fn diagnostics(&mut self, _shader: &Shader) -> Task<Vec<Diagnostic>> {
        self.after_a_wait(Vec::new())
    }

    fn create_pipeline(&mut self, _spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> Box<dyn Any> {
        const MOST_UNANSWERED: usize = 4096;
        if urgency == Urgency::Now && self.unanswered.borrow().len() < MOST_UNANSWERED {
            self.unanswered.borrow_mut().push(verdict);
        } else {
            verdict.settle(Ok(()));
        }
        Box::new(())
    }

    fn submit(&mut self, commands: &[Command], _timing: Timing, verdict: Verdict) -> Option<Task<Vec<Interval>>> {
        verdict.settle(self.validate(commands).and_then(|()| commands.iter().try_for_each(execute)));
        None
    }

    fn finished(&mut self, _: Urgency) -> Task<()> {
        self.after_a_wait(())
    }

    fn follow(&mut self, progress: &Rc<Progress>) {
        self.followed = Rc::downgrade(progress);
    }

    fn time_has_passed(&mut self) {
        if let Some(progress) = self.followed.upgrade() {
            progress.reach(progress.submitted());
        }
        answer(&self.unanswered);
    }

    fn map(&mut self, staging: &Span) -> Task<Result<()>> {
        let mapped = validate::span(staging).and_then(|()| state(&staging.buffer).map(|mut it| it.is_mapped = true));
        self.after_a_wait(mapped)
    }

    fn read_mapped(&mut self, from: &Span, into: &Bytes, offset: u64) -> Result<()> {
        let size = from.size.min(into.byte_length() - offset);
        state(&from.buffer)?.contents.read(from.offset, size, &mut |at, bytes| into.write_at(offset + at, bytes))
    }

    fn write_mapped(&mut self, to: &Span, data: &Bytes) -> Result<()> {
        if !state(&to.buffer)?.is_mapped {
            fail!(Internal, "WebGPU would refuse this: the buffer is not mapped");
        }
        store(to, Upload::Host(data), 0)
    }

    fn unmap(&mut self, staging: &GpuBuffer) {
        if let Ok(mut state) = state(staging) {
            state.is_mapped = false;
            if staging.usage == Usage::Staging {
                state.contents = Contents::default();
            }
        }
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn bind_groups_created(&self) -> u64 {
        0
    }
}
