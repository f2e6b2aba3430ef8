//! The one interface to a GPU, and its three implementations.

#[cfg(feature = "cpu")]
pub mod cpu;
pub mod dry;
mod progress;
#[cfg(target_arch = "wasm32")]
pub mod webgpu;

pub use progress::{Mark, Progress};

use crate::cause::{Cause, Task, Verdict};
use crate::command::{Command, Dispatch, GpuBuffer, PipelineSpec, Rows, Shader, Span, Usage};
use crate::data::{AppImage, Bytes, TextureInfo};
use crate::error::{Diagnostic, Result};
use std::any::Any;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Off,
    /// One interval for each dispatch.
    EachDispatch,
    /// One interval for each run of consecutive dispatches.
    EachPass,
}

/// The most dispatches that one timed submit may hold: a query set has 4,096 entries.
pub const MAX_TIMED_DISPATCHES: usize = 2048;

/// Start and end on the GPU's clock, in milliseconds.
pub type Interval = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Something is held up meanwhile: a launch by a compilation, or the app by a wait.
    Now,
    Background,
}

/// A backend decides nothing and never calls back into the runtime. Its tasks have begun before they are polled.
pub trait Backend {
    /// The buffer is zeroed.
    fn create_buffer(&mut self, size: u64, usage: Usage, verdict: Verdict) -> Box<dyn Any>;
    /// The texture is zeroed.
    fn create_texture(&mut self, info: &TextureInfo, verdict: Verdict) -> Box<dyn Any>;
    /// Makes one of the app's objects usable like a buffer or a texture that the backend created.
    fn wrap(&mut self, object: &dyn Any, is_texture: bool) -> Box<dyn Any>;
    fn destroy_buffer(&mut self, buffer: &GpuBuffer);
    /// Overtakes every command that has not been submitted. `data` is as long as `to`, or is padded with zeros.
    fn write_buffer(&mut self, to: &Span, data: Upload<'_>) -> Result<()>;
    /// Overtakes as `write_buffer` does. `data` is all of the texture's bytes, of which it takes those of the rows.
    fn write_rows(&mut self, to: &Rows, data: Upload<'_>) -> Result<()>;
    /// Overtakes as `write_buffer` does.
    fn write_image(&mut self, to: &GpuBuffer, image: &AppImage, verdict: Verdict) -> Result<()>;

    /// Catches the device's errors about the writes up to `end_checking`. Only the app's objects can cause any.
    fn begin_checking(&mut self) {}
    fn end_checking(&mut self, verdict: Verdict) {
        verdict.settle(Ok(()));
    }

    /// Only the CPU backend needs this. It runs the dispatches that are submitted before `end_launch`, and no others.
    fn begin_launch(&mut self, _label: &Rc<str>) {}
    /// The launch's faults, and the fate of its prints. None if all is well.
    fn end_launch(&mut self) -> Option<Cause> {
        None
    }
    /// Whether `mark_unwritten` and `first_unwritten` do anything.
    fn tracks_unwritten(&self) -> bool {
        false
    }
    /// The span's first `bytes` are from now on those of a new `empty` buffer. It overtakes as a write does.
    fn mark_unwritten(&mut self, _span: &Span, _bytes: u64) {}
    /// The offset in the span of the first byte that nothing has written, as of the commands that have been submitted.
    fn first_unwritten(&self, _span: &Span) -> Option<u64> {
        None
    }

    fn create_shader(&mut self, text: &str) -> Box<dyn Any>;
    fn diagnostics(&mut self, shader: &Shader) -> Task<Vec<Diagnostic>>;
    fn create_pipeline(&mut self, spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> Box<dyn Any>;

    /// Does ahead whatever makes it cheaper to submit these dispatches, as a `Sequence`, many times.
    fn prepare(&mut self, _dispatches: &[Dispatch]) -> Box<dyn Any> {
        Box::new(())
    }
    /// All the commands take effect, or none. Gives the intervals asked for, if it can measure them.
    fn submit(&mut self, commands: &[Command], timing: Timing, verdict: Verdict) -> Option<Task<Vec<Interval>>>;
    fn finished(&mut self, urgency: Urgency) -> Task<()>;
    /// Notes in `progress` when the work submitted so far has ended, although nobody waits for it.
    fn follow(&mut self, progress: &Rc<Progress>);
    /// The host has run other tasks, in which a real device would have answered.
    fn time_has_passed(&mut self) {}
    /// Nobody waits for the work under way any more.
    fn abandon(&mut self) {}

    /// Maps the span, for reading or for writing as its buffer's usage says.
    fn map(&mut self, staging: &Span) -> Task<Result<()>>;
    /// Copies as much of a mapped span as fits. A dry backend reads any buffer so.
    fn read_mapped(&mut self, from: &Span, into: &Bytes, offset: u64) -> Result<()>;
    /// `data` is as long as the mapped span `to`, or is padded with zeros.
    fn write_mapped(&mut self, to: &Span, data: &Bytes) -> Result<()>;
    fn unmap(&mut self, staging: &GpuBuffer);

    /// Milliseconds on the host's clock.
    fn now(&self) -> f64;
    fn bind_groups_created(&self) -> u64;
    /// Drops what it has cached for the app's objects and not used since the last call. Returns whether any is left.
    fn let_go_of_app_objects(&mut self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Upload<'a> {
    Borrowed(&'a [u8]),
    Host(&'a Bytes),
}

impl Upload<'_> {
    pub fn byte_length(self) -> u64 {
        match self {
            Upload::Borrowed(bytes) => bytes.len() as u64,
            Upload::Host(bytes) => bytes.byte_length(),
        }
    }

    /// Copies from `offset` on, as much as there is and as fits, and leaves the rest of `into` as it is.
    pub fn read_rest(self, offset: u64, into: &mut [u8]) {
        let length = (self.byte_length() - offset).min(into.len() as u64) as usize;
        let into = &mut into[..length];
        match self {
            Upload::Borrowed(bytes) => into.copy_from_slice(&bytes[offset as usize..][..length]),
            Upload::Host(bytes) => bytes.read_at(offset, into),
        }
    }
}
