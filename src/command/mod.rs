//! What the stream records and a backend executes, and the GPU objects that it refers to.

mod rows;
mod sampler;

pub use rows::{Rows, Strides};
pub use sampler::{AddressMode, Filter, Sampler};

use crate::cause::Cause;
use crate::data::{AppBuffer, AppTexture, TextureInfo};
use crate::error::{Diagnostic, Error};
use crate::wgsl::Resource;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Behind an allocation.
    Storage,
    /// A page of the parameter ring.
    Parameters,
    /// Mapped for reading.
    Staging,
    /// Mapped for writing.
    Upload,
}

/// The ids of the app's own objects have this bit, so that none is the same as one of the pool's.
pub const APP_OBJECT: u64 = 1 << 62;

/// A buffer or a texture on the device. A texture's bytes are its texels, in rows with no padding.
pub struct GpuBuffer {
    /// Never reused within a runtime, so a cached bind group cannot be mistaken for another buffer's.
    pub id: u64,
    pub size: u64,
    pub usage: Usage,
    /// Recorded and unsubmitted work refers to it.
    pub is_locked: Cell<bool>,
    /// Whether the device granted the memory.
    pub creation: Cause,
    /// None for a buffer.
    pub texture: Option<Rc<TextureInfo>>,
    /// The backend's own object.
    pub raw: Box<dyn Any>,
}

impl GpuBuffer {
    /// It is the app's, so the pool neither lends nor destroys it.
    pub fn is_wrapped(&self) -> bool {
        self.id & APP_OBJECT != 0
    }
}

/// Offset and size are multiples of 4. A texture is always used whole.
#[derive(Clone)]
pub struct Span {
    pub buffer: Rc<GpuBuffer>,
    pub offset: u64,
    pub size: u64,
}

impl Span {
    pub fn part(&self, offset: u64, size: u64) -> Span {
        Span { buffer: self.buffer.clone(), offset: self.offset + offset, size }
    }

    /// Consecutive parts of at most `size` bytes.
    pub fn pieces(&self, size: u64) -> impl Iterator<Item = Span> {
        (0..self.size.div_ceil(size)).map(move |index| self.part(index * size, size.min(self.size - index * size)))
    }
}

pub fn round_to_word(bytes: u64) -> u64 {
    bytes.next_multiple_of(4)
}

/// Where the user's own text stands within generated WGSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UserText {
    pub lines_before: u32,
    /// 0 where the whole text is the user's.
    pub lines: u32,
    /// One line of ours follows those, and then the app's prelude, whose lines count from 1 again.
    pub has_prelude: bool,
}

impl UserText {
    /// Moves positions into the user's text. One that falls outside it goes to the nearest end.
    pub fn locate(self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for diagnostic in &mut diagnostics {
            if self.is_in_prelude(diagnostic.line) {
                diagnostic.message = format!("prelude: {}", diagnostic.message);
            }
            (diagnostic.line, diagnostic.column) = self.position((diagnostic.line, diagnostic.column));
        }
        diagnostics
    }

    /// The same for one line and column.
    pub fn position(self, (line, column): (u32, u32)) -> (u32, u32) {
        if self.lines == 0 {
            return (line, column);
        }
        if self.is_in_prelude(line) {
            return (line - self.lines_before - self.lines - 1, column);
        }
        let line = line.saturating_sub(self.lines_before);
        if (1..=self.lines).contains(&line) { (line, column) } else { (line.clamp(1, self.lines), 1) }
    }

    /// For a line of the generated text.
    pub fn is_in_prelude(self, line: u32) -> bool {
        self.has_prelude && line > self.lines_before + self.lines + 1
    }

    pub fn locate_error(self, error: Error) -> Error {
        if error.diagnostics().is_empty() { error } else { Error::compile(self.locate(error.diagnostics().to_vec())) }
    }
}

/// What the CPU backend makes of a kernel's loads of bytes that nothing has written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnwrittenLoads {
    #[default]
    AreFaults,
    /// The kernel loads more than it uses, so they are faults only if a result depends on them.
    MatterIfUsed,
    AreHarmless,
}

pub struct Shader {
    /// The text that positions count in, before Sluice rewrote any of it. A fault quotes its lines.
    pub as_written: Rc<str>,
    pub user_text: UserText,
    pub unwritten_loads: UnwrittenLoads,
    pub raw: Box<dyn Any>,
}

#[derive(Clone)]
pub struct Slot {
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
    pub has_dynamic_offset: bool,
    /// For a float texture or a sampler: whether it takes part in filtering.
    pub filters: bool,
}

impl Slot {
    /// The part of a span's offset that belongs in the bind group. A dynamic offset has only 32 bits for the rest.
    pub fn fixed_offset(&self, span: &Span) -> u64 {
        if self.has_dynamic_offset { span.offset & !u64::from(u32::MAX) } else { span.offset }
    }
}

pub struct PipelineSpec<'a> {
    pub label: &'a str,
    pub shader: &'a Rc<Shader>,
    pub entry_point: &'a str,
    pub constants: &'a [(String, f64)],
    /// Those with dynamic offsets are in the order of their bindings.
    pub slots: &'a [Slot],
    /// The last slot is the uniform that tells where a dispatch lies in a larger grid.
    pub offsets_grid: bool,
}

pub struct Pipeline {
    pub id: u64,
    pub slots: Vec<Slot>,
    pub compilation: Cause,
    pub raw: Box<dyn Any>,
}

#[derive(Clone)]
pub enum Bound {
    Buffer {
        span: Span,
        /// How many bytes at the span's start are bound only for alignment. The kernel leaves them alone.
        lead_in: u64,
    },
    Texture(Rc<AppTexture>),
    Sampler(Rc<Sampler>),
}

impl From<Span> for Bound {
    fn from(span: Span) -> Bound {
        Bound::Buffer { span, lead_in: 0 }
    }
}

#[derive(Clone)]
pub enum Workgroups {
    Direct([u32; 3]),
    Indirect(Span),
}

#[derive(Clone)]
pub struct Dispatch {
    pub pipeline: Rc<Pipeline>,
    /// One for each of the pipeline's slots.
    pub resources: Vec<Bound>,
    pub workgroups: Workgroups,
}

impl Dispatch {
    pub fn uses_app_objects(&self) -> bool {
        let is_the_apps = |resource: &Bound| match resource {
            Bound::Buffer { span, .. } => span.buffer.is_wrapped(),
            Bound::Texture(_) => true,
            Bound::Sampler(_) => false,
        };
        self.resources.iter().any(is_the_apps)
            || matches!(&self.workgroups, Workgroups::Indirect(counts) if counts.buffer.is_wrapped())
    }
}

/// Consecutive dispatches that go into many batches.
pub struct Sequence {
    pub dispatches: Vec<Dispatch>,
    /// What `Backend::prepare` made of them.
    pub prepared: Box<dyn Any>,
}

#[derive(Clone)]
pub enum Command {
    Clear(Span),
    /// Repeats the span's first word across it. The span is aligned to `REPEAT_ALIGNMENT` and within `REPEAT_LIMIT`.
    Repeat(Span),
    /// From a buffer to another, or from a texture to another.
    Copy {
        from: Span,
        to: Span,
    },
    /// From a buffer of padded rows to a texture.
    ToRows {
        from: Span,
        to: Rows,
    },
    /// From a texture to a buffer of padded rows.
    FromRows {
        from: Rows,
        to: Span,
    },
    /// Pads rows, or packs them. `uniform` holds the strides, and all three spans are aligned as for `Repeat`.
    Restride {
        from: Span,
        to: Span,
        strides: Strides,
        uniform: Span,
    },
    /// A copy from one of the app's own `GPUBuffer`s.
    Import {
        from: Rc<AppBuffer>,
        to: Span,
    },
    Dispatch(Dispatch),
    /// Never in a submit that is timed.
    Sequence(Rc<Sequence>),
}

/// WebGPU's default limits on a storage binding, which every device allows.
pub const REPEAT_ALIGNMENT: u64 = 256;
pub const REPEAT_LIMIT: u64 = 128 << 20;

impl Command {
    pub fn for_each_span(&self, mut visit: impl FnMut(&Span)) {
        match self {
            Command::Clear(span) | Command::Repeat(span) | Command::Import { to: span, .. } => visit(span),
            Command::Copy { from, to }
            | Command::Restride { from, to, .. }
            | Command::ToRows { from, to: Rows { texture: to, .. } }
            | Command::FromRows { from: Rows { texture: from, .. }, to } => {
                visit(from);
                visit(to);
            }
            Command::Dispatch(_) | Command::Sequence(_) => {
                for dispatch in self.dispatches() {
                    for resource in &dispatch.resources {
                        if let Bound::Buffer { span, .. } = resource {
                            visit(span);
                        }
                    }
                    if let Workgroups::Indirect(span) = &dispatch.workgroups {
                        visit(span);
                    }
                }
            }
        }
    }

    pub fn dispatches(&self) -> &[Dispatch] {
        match self {
            Command::Dispatch(dispatch) => std::slice::from_ref(dispatch),
            Command::Sequence(sequence) => &sequence.dispatches,
            _ => &[],
        }
    }
}
