//! Pipelines, slots and what is bound to them, as the descriptors that `interop.js` hands to WebGPU.

use super::{js_object, raw, to_js};
use crate::command::{Bound, PipelineSpec, Slot, Span};
use crate::wgsl::{Access, Resource, SampleType};
use serde::Serialize;
use std::collections::BTreeMap;
use wasm_bindgen::JsValue;

/// `GPUShaderStage.COMPUTE`.
const COMPUTE_STAGE: u32 = 4;

/// A `Recipe`, as `interop.js` takes it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recipe<'a> {
    label: &'a str,
    entry_point: &'a str,
    constants: BTreeMap<&'a str, f64>,
    /// There is one for every group up to the last that is used.
    pub groups: Vec<Vec<LayoutEntry<'a>>>,
}

impl<'a> Recipe<'a> {
    pub fn of(spec: &'a PipelineSpec) -> Recipe<'a> {
        let count = spec.slots.iter().map(|slot| slot.group + 1).max().unwrap_or(0);
        let entries_of = |group| spec.slots.iter().filter(|slot| slot.group == group).map(LayoutEntry::of).collect();
        Recipe {
            label: spec.label,
            entry_point: spec.entry_point,
            constants: spec.constants.iter().map(|(name, value)| (name.as_str(), *value)).collect(),
            groups: (0..count).map(entries_of).collect(),
        }
    }
}

/// A `GPUBindGroupLayoutEntry`.
#[derive(Serialize)]
pub struct LayoutEntry<'a> {
    binding: u32,
    visibility: u32,
    #[serde(flatten)]
    layout: BindingLayout<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum BindingLayout<'a> {
    Buffer { r#type: &'a str, has_dynamic_offset: bool, min_binding_size: u64 },
    Texture { sample_type: &'a str, view_dimension: &'a str, multisampled: bool },
    StorageTexture { access: &'a str, format: &'a str, view_dimension: &'a str },
    ExternalTexture {},
    Sampler { r#type: &'a str },
}

impl LayoutEntry<'_> {
    fn of(slot: &Slot) -> LayoutEntry<'_> {
        let layout = match &slot.resource {
            Resource::Buffer { access, layout } => BindingLayout::Buffer {
                r#type: match access {
                    Access::Uniform => "uniform",
                    Access::Read => "read-only-storage",
                    Access::ReadWrite => "storage",
                },
                has_dynamic_offset: slot.has_dynamic_offset,
                // This spares the browser a check at each dispatch, and catches a layout that it computes differently.
                min_binding_size: layout.exact_min_bytes().unwrap_or(0),
            },
            Resource::Texture { dimension, sample, multisampled } => BindingLayout::Texture {
                sample_type: match sample {
                    SampleType::Float if slot.filters && !multisampled => "float",
                    SampleType::Float => "unfilterable-float",
                    SampleType::Sint => "sint",
                    SampleType::Uint => "uint",
                    SampleType::Depth => "depth",
                },
                view_dimension: dimension.name(),
                multisampled: *multisampled,
            },
            Resource::StorageTexture { dimension, format, readable, writable } => BindingLayout::StorageTexture {
                access: match (readable, writable) {
                    (true, true) => "read-write",
                    (true, false) => "read-only",
                    (false, _) => "write-only",
                },
                format,
                view_dimension: dimension.name(),
            },
            Resource::ExternalTexture => BindingLayout::ExternalTexture {},
            Resource::Sampler { comparison: true } => BindingLayout::Sampler { r#type: "comparison" },
            Resource::Sampler { .. } if slot.filters => BindingLayout::Sampler { r#type: "filtering" },
            Resource::Sampler { .. } => BindingLayout::Sampler { r#type: "non-filtering" },
        };
        LayoutEntry { binding: slot.binding, visibility: COMPUTE_STAGE, layout }
    }
}

/// A `GPUBufferBinding`.
#[derive(Serialize)]
pub struct BufferBinding {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    buffer: JsValue,
    offset: u64,
    size: u64,
}

impl BufferBinding {
    pub fn of(span: &Span) -> BufferBinding {
        BufferBinding { buffer: js_object(&span.buffer), offset: span.offset, size: span.size }
    }
}

/// A `Member`, as `interop.js` takes it.
#[derive(Serialize)]
pub struct Member<'a> {
    entry: LayoutEntry<'a>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    resource: JsValue,
}

impl Member<'_> {
    pub fn of<'a>((slot, bound): (&'a Slot, &Bound)) -> Member<'a> {
        let resource = match bound {
            Bound::Buffer { span, .. } if span.buffer.texture.is_some() => js_object(&span.buffer),
            Bound::Buffer { span, .. } => {
                to_js(&BufferBinding { offset: slot.fixed_offset(span), ..BufferBinding::of(span) })
            }
            Bound::AppTexture(texture) => raw::<JsValue>(&*texture.raw).clone(),
            Bound::Sampler(sampler) => to_js(sampler),
        };
        Member { entry: LayoutEntry::of(slot), resource }
    }
}
