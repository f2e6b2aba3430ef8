//! Shaders, and the pipelines that a backend makes of them.

use super::{Span, UserText};
use crate::cause::Cause;
use crate::wgsl::Resource;
use std::any::Any;
use std::rc::Rc;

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
    /// WebGPU takes dynamic offsets in the order of their bindings, so the slots that have one are in that order.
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
