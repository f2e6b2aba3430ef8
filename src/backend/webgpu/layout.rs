//! Slots, and what is bound to them, in WebGPU's terms.

use super::js_buffer;
use crate::command::{Bound, Slot, Span};
use crate::data::{Foreign, Value};
use crate::wgsl::{Dimension, Resource};
use std::rc::Rc;

const COMPUTE_STAGE: u32 = 4;

pub fn dimension_name(dimension: Dimension) -> &'static str {
    ["1d", "2d", "2d-array", "cube", "cube-array", "3d"][dimension as usize]
}

/// A `GPUBindGroupLayoutEntry`.
pub fn layout_entry(slot: &Slot) -> Value {
    let (kind, details) = match &slot.resource {
        Resource::Buffer { access, layout } => (
            "buffer",
            [
                ("type", ["uniform", "read-only-storage", "storage"][*access as usize].into()),
                ("hasDynamicOffset", slot.has_dynamic_offset.into()),
                // Spares the browser a check at each dispatch, and catches a layout that it computes differently.
                ("minBindingSize", layout.min_bytes().into()),
            ],
        ),
        Resource::Texture { dimension, sample, multisampled } => {
            let float = if slot.filters && !multisampled { "float" } else { "unfilterable-float" };
            let sample_type = [float, "sint", "uint", "depth"][*sample as usize].into();
            let view = dimension_name(*dimension).into();
            (
                "texture",
                [("sampleType", sample_type), ("viewDimension", view), ("multisampled", (*multisampled).into())],
            )
        }
        Resource::StorageTexture { dimension, format, readable, writable } => {
            let access = match (readable, writable) {
                (true, true) => "read-write",
                (true, false) => "read-only",
                (false, _) => "write-only",
            };
            let (format, view) = (Value::Text(format.clone()), dimension_name(*dimension).into());
            ("storageTexture", [("access", access.into()), ("format", format), ("viewDimension", view)])
        }
        Resource::Sampler { comparison } => {
            let plain = if slot.filters { "filtering" } else { "non-filtering" };
            let kind = if *comparison { "comparison" } else { plain };
            ("sampler", [("type", kind.into()), Default::default(), Default::default()])
        }
    };
    Value::record([
        ("binding", slot.binding.into()),
        ("visibility", COMPUTE_STAGE.into()),
        (kind, Value::record(details)),
    ])
}

/// A `GPUBufferBinding`.
pub fn describe_range(span: &Span, offset: u64) -> Value {
    let object = Rc::new(js_buffer(&span.buffer));
    let buffer = Value::Foreign(Rc::new(Foreign { class: "GPUBuffer".into(), attributes: Value::Nothing, object }));
    Value::record([("buffer", buffer), ("offset", offset.into()), ("size", span.size.into())])
}

/// A `Member`, as `interop.js` takes it.
pub fn describe_member(slot: &Slot, bound: &Bound) -> Value {
    let resource = match bound {
        Bound::Buffer(span) => describe_range(span, slot.fixed_offset(span)),
        Bound::Texture(texture) => Value::Foreign(texture.clone()),
        Bound::Sampler(descriptor) => (**descriptor).clone(),
    };
    Value::record([("entry", layout_entry(slot)), ("resource", resource)])
}
