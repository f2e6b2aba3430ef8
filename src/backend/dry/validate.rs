//! WebGPU's validation rules for the commands that the stream can record. A refusal here is a fault in Sluice.

use super::state;
use crate::command::{Bound, Command, Dispatch, REPEAT_ALIGNMENT, REPEAT_LIMIT, Span, Workgroups};
use crate::device::{Limit, Limits};
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Access, Resource};

fn require(holds: bool, rule: &str) -> Result<()> {
    if !holds {
        fail!(Internal, "WebGPU would refuse this: {rule}");
    }
    Ok(())
}

pub fn span(span: &Span) -> Result<()> {
    require(!state(&span.buffer)?.is_mapped, "a buffer is mapped")?;
    require((span.offset | span.size).is_multiple_of(4), "a range is not whole words")?;
    require(span.size > 0 && span.offset + span.size <= span.buffer.size, "a range is empty or out of bounds")
}

pub fn command(command: &Command, limits: &Limits) -> Result<()> {
    let mut spans = Ok(());
    command.for_each_span(|used| spans = spans.clone().and_then(|()| span(used)));
    spans?;
    match command {
        Command::Clear(span) | Command::Import { to: span, .. } => {
            require(span.buffer.texture.is_none(), "a texture is used as a buffer")
        }
        Command::ToRows { from: buffer, to: rows } | Command::FromRows { from: rows, to: buffer } => {
            require(buffer.offset.is_multiple_of(rows.info().texel().bytes), "rows begin inside a texel")?;
            require(buffer.size == rows.padded_bytes(), "rows are not padded")
        }
        Command::Restride { from, to, uniform, .. } => {
            require([from, to, uniform].iter().all(|it| it.offset.is_multiple_of(REPEAT_ALIGNMENT)), "misaligned rows")
        }
        Command::Repeat(span) => {
            require(span.offset.is_multiple_of(REPEAT_ALIGNMENT) && span.size <= REPEAT_LIMIT, "a fill cannot be bound")
        }
        Command::Copy { from, to } => {
            require(from.buffer.texture.is_some() == to.buffer.texture.is_some(), "a texture is used as a buffer")?;
            require(from.buffer.id != to.buffer.id && from.size == to.size, "a copy needs two buffers and one size")
        }
        Command::Dispatch(_) | Command::Sequence(_) => {
            command.dispatches().iter().try_for_each(|it| dispatch(it, limits))
        }
    }
}

fn dispatch(dispatch: &Dispatch, limits: &Limits) -> Result<()> {
    require(!dispatch.pipeline.compilation.has_failed(), "the pipeline is invalid")?;
    let mut uses: Vec<(&Span, bool)> = Vec::new();
    for (slot, bound) in dispatch.pipeline.slots.iter().zip(&dispatch.resources) {
        if let (Resource::Buffer { access, layout }, Bound::Buffer { span, .. }) = (&slot.resource, bound) {
            let (alignment, largest) = match access {
                Access::Uniform => (Limit::UniformAlignment, Limit::UniformBindingSize),
                _ => (Limit::StorageAlignment, Limit::StorageBindingSize),
            };
            require(span.offset.is_multiple_of(limits[alignment]), "a binding is misaligned")?;
            require((layout.min_bytes()..=limits[largest]).contains(&span.size), "a binding's size is wrong")?;
            uses.push((span, *access == Access::ReadWrite));
        }
    }
    match &dispatch.workgroups {
        Workgroups::Indirect(counts) => uses.push((counts, false)),
        Workgroups::Direct(counts) => {
            let most = limits[Limit::WorkgroupsPerDimension];
            require(counts.iter().all(|&count| u64::from(count) <= most), "too many workgroups")?;
        }
    }
    for (index, (a, a_writes)) in uses.iter().enumerate() {
        for (b, b_writes) in uses[..index].iter().filter(|(b, _)| b.buffer.id == a.buffer.id) {
            let overlap = a.offset < b.offset + b.size && b.offset < a.offset + a.size;
            require(a_writes == b_writes && !(*a_writes && overlap), "one buffer has conflicting uses")?;
        }
    }
    Ok(())
}
