//! Checking textures and samplers. A view shows nothing of itself, so its faults come later, with the data.

use super::Argument;
use crate::command::SamplerSpec;
use crate::data::{Foreign, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Binding, Dimension, Resource, SampleType};

const TEXTURE_BINDING: u64 = 4;
const STORAGE_BINDING: u64 = 8;

pub fn argument(resource: &Resource, given: &Value, device: &Properties) -> Result<Argument> {
    if let Resource::Sampler { comparison } = resource {
        return sampler(given, *comparison).map(Argument::Sampler);
    }
    let texture = match given {
        Value::Foreign(view) if &*view.class == "GPUTextureView" => view,
        Value::Foreign(texture) if &*texture.class == "GPUTexture" => {
            check_texture(texture, resource).map(|()| texture)?
        }
        _ if device.is_dry => fail!(Unsupported, "a dry runtime has no textures, so expected none, got {given}"),
        _ => return Err(given.mismatch("a GPUTexture or a GPUTextureView")),
    };
    let is_written = matches!(resource, Resource::StorageTexture { writable: true, .. });
    Ok(Argument::Texture { texture: texture.clone(), is_written })
}

fn check_texture(texture: &Foreign, resource: &Resource) -> Result<()> {
    let attributes = &texture.attributes;
    let format = attributes.required("format", Value::text)?;
    let (dimension, usage, usage_name) = match resource {
        Resource::StorageTexture { dimension, format: declared, .. } => {
            if format != &**declared {
                fail!(InvalidArgument, "expected a texture of format {declared}, got {format}");
            }
            (dimension, STORAGE_BINDING, "STORAGE_BINDING")
        }
        Resource::Texture { dimension, sample, .. } => {
            let scalar = match sample {
                SampleType::Uint => "uint",
                SampleType::Sint => "sint",
                SampleType::Float | SampleType::Depth => "float",
            };
            let actual = ["uint", "sint"].into_iter().find(|kind| format.ends_with(kind)).unwrap_or("float");
            if actual != scalar && !format.contains("stencil") {
                fail!(InvalidArgument, "expected a texture that reads as {scalar}, got format {format}");
            }
            (dimension, TEXTURE_BINDING, "TEXTURE_BINDING")
        }
        _ => return Ok(()),
    };
    if attributes.required("usage", Value::count)? & usage == 0 {
        fail!(InvalidArgument, "expected a texture with the usage {usage_name}, got one without");
    }
    let expected = match dimension {
        Dimension::D1 => "1d",
        Dimension::D3 => "3d",
        _ => "2d",
    };
    attributes.get("dimension").one_of(&[expected]).map(drop).map_err(|error| error.within(format_args!("dimension")))
}

fn sampler(descriptor: &Value, is_comparison: bool) -> Result<SamplerSpec> {
    const FIELDS: [&str; 11] = [
        "addressModeU",
        "addressModeV",
        "addressModeW",
        "magFilter",
        "minFilter",
        "mipmapFilter",
        "lodMinClamp",
        "lodMaxClamp",
        "compare",
        "maxAnisotropy",
        "label",
    ];
    if !matches!(descriptor, Value::Record(_)) {
        return Err(descriptor.mismatch("a sampler descriptor, such as { magFilter: \"linear\" }"));
    }
    descriptor.allow_only(&FIELDS)?;
    let address_mode = |field: usize| descriptor.choice(FIELDS[field], &SamplerSpec::ADDRESS_MODES);
    let is_linear = |field: usize| descriptor.choice(FIELDS[field], &["nearest", "linear"]).map(|filter| filter == 1);
    let clamp = |field: usize| descriptor.optional(FIELDS[field], Value::number).map(|it| it.map(|lod| lod as f32));
    let spec = SamplerSpec {
        address_modes: [address_mode(0)?, address_mode(1)?, address_mode(2)?],
        linear: [is_linear(3)?, is_linear(4)?, is_linear(5)?],
        lod_clamps: [clamp(6)?.unwrap_or(0.0), clamp(7)?.unwrap_or(32.0)],
        compare: descriptor.optional("compare", |compare| compare.one_of(&SamplerSpec::COMPARISONS))?,
        max_anisotropy: descriptor.optional("maxAnisotropy", Value::count)?.unwrap_or(1).min(16) as u16,
    };
    let [least, most] = spec.lod_clamps;
    if !(most.is_finite() && (0.0..=most).contains(&least)) {
        fail!(InvalidArgument, "expected 0 <= lodMinClamp <= lodMaxClamp, both finite");
    }
    if spec.max_anisotropy == 0 || (spec.max_anisotropy > 1 && spec.linear.contains(&false)) {
        fail!(InvalidArgument, "maxAnisotropy must be 1, or more with all three filters \"linear\"");
    }
    if spec.compare.is_some() != is_comparison {
        fail!(InvalidArgument, "`compare` must be given for a sampler_comparison, and only for one");
    }
    Ok(spec)
}

/// See `Variant::unfiltered`.
pub fn unfiltered(bindings: &[Binding], arguments: &[Argument], device: &Properties) -> u64 {
    if !arguments.iter().any(|argument| matches!(argument, Argument::Sampler(_))) {
        return 0;
    }
    let filters = |argument: &Argument| matches!(argument, Argument::Sampler(spec) if spec.linear.contains(&true));
    let nothing_filters = !arguments.iter().any(filters);
    let is_unfiltered = |(binding, argument): &(&Binding, &Argument)| match (&binding.resource, argument) {
        (Resource::Texture { sample: SampleType::Float, .. }, Argument::Texture { texture, .. }) => {
            let format = texture.attributes.get("format").text().unwrap_or("");
            let is_wide = format.ends_with("32float") && !device.has("float32-filterable");
            nothing_filters || is_wide || format.starts_with("depth")
        }
        (_, Argument::Sampler(_)) => !filters(argument),
        _ => false,
    };
    let bits = bindings.iter().zip(arguments).map(|pair| u64::from(is_unfiltered(&pair)));
    bits.enumerate().fold(0, |mask, (place, bit)| mask | bit.unbounded_shl(place as u32))
}
