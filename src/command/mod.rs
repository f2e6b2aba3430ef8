//! What the stream records and a backend executes, and the GPU objects that it refers to.

mod buffer;
mod pipeline;
mod rows;
mod sampler;
mod user_text;

pub use buffer::{APP_OBJECT, GpuBuffer, Span, Usage, round_to_word};
pub use pipeline::{Pipeline, PipelineSpec, Shader, Slot, UnwrittenLoads};
pub use rows::{Rows, Strides};
pub use sampler::{AddressMode, Filter, Sampler};
pub use user_text::UserText;

use crate::data::{AppBuffer, AppTexture};
use std::any::Any;
use std::rc::Rc;

/// What a dispatch binds to one slot.
#[derive(Clone)]
pub enum Bound {
    /// A range of a buffer, or all of a texture that has an allocation.
    Buffer {
        span: Span,
        /// How many bytes at the span's start are bound only for alignment. The kernel leaves them alone.
        lead_in: u64,
    },
    AppTexture(Rc<AppTexture>),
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
            Bound::AppTexture(_) => true,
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
    /// A graph's dispatches. They cannot be timed one by one, so a timed submit never holds one of these.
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
