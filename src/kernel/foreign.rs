//! Checking textures and samplers. A view shows nothing of itself, so its faults come later, with the data.

use super::Argument;
use crate::data::{Foreign, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Binding, Dimension, Resource, SampleType};

const TEXTURE_BINDING: u64 = 4;
const STORAGE_BINDING: u64 = 8;

pub fn argument(resource: &Resource, given: &Value, device: &Properties) -> Result<Argument> {
    if let Resource::Sampler { comparison } = resource {
        return sampler(given, *comparison);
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
        Resource::Texture { dimension, sample, multisampled } => {
            let (has_stencil, is_integer) = (format.ends_with("stencil8"), format.ends_with("int"));
            let (scalar, fits) = match sample {
                SampleType::Uint => ("uint", format.ends_with("uint") || has_stencil),
                SampleType::Sint => ("sint", format.ends_with("sint")),
                SampleType::Float => ("float", !is_integer && format != "stencil8"),
                SampleType::Depth => ("depth", format.starts_with("depth")),
            };
            if !fits {
                fail!(InvalidArgument, "expected a texture that reads as {scalar}, got format {format}");
            }
            let samples = attributes.required("sampleCount", Value::count)?;
            if (samples > 1) != *multisampled {
                fail!(InvalidArgument, "a texture with a sampleCount of {samples} does not suit the binding's type");
            }
            (dimension, TEXTURE_BINDING, "TEXTURE_BINDING")
        }
        _ => return Ok(()),
    };
    if attributes.required("usage", Value::count)? & usage == 0 {
        fail!(InvalidArgument, "expected a texture with the usage {usage_name}, got one without");
    }
    let layers = attributes.required("depthOrArrayLayers", Value::count)?;
    if (*dimension == Dimension::Cube && layers < 6) || (*dimension == Dimension::CubeArray && layers % 6 != 0) {
        fail!(InvalidArgument, "expected 6 layers for each cube, got {layers}");
    }
    let expected = match dimension {
        Dimension::D1 => "1d",
        Dimension::D3 => "3d",
        _ => "2d",
    };
    attributes.get("dimension").one_of(&[expected]).map(drop).map_err(|error| error.within(format_args!("dimension")))
}

fn sampler(descriptor: &Value, is_comparison: bool) -> Result<Argument> {
    const COMPARISONS: [&str; 8] =
        ["never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"];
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
    let mut linear_filters = 0;
    for axis in 0..3 {
        descriptor.choice(FIELDS[axis], &["clamp-to-edge", "repeat", "mirror-repeat"])?;
        linear_filters += descriptor.choice(FIELDS[3 + axis], &["nearest", "linear"])?;
    }
    let least = descriptor.optional("lodMinClamp", Value::number)?.unwrap_or(0.0) as f32;
    let most = descriptor.optional("lodMaxClamp", Value::number)?.unwrap_or(32.0) as f32;
    if !(most.is_finite() && (0.0..=most).contains(&least)) {
        fail!(InvalidArgument, "expected 0 <= lodMinClamp <= lodMaxClamp, both finite");
    }
    let anisotropy = descriptor.optional("maxAnisotropy", Value::count)?.unwrap_or(1);
    if anisotropy == 0 || (anisotropy > 1 && linear_filters < 3) {
        fail!(InvalidArgument, "maxAnisotropy must be 1, or more with all three filters \"linear\"");
    }
    if descriptor.optional("compare", |compare| compare.one_of(&COMPARISONS))?.is_some() != is_comparison {
        fail!(InvalidArgument, "`compare` must be given for a sampler_comparison, and only for one");
    }
    Ok(Argument::Sampler { descriptor: descriptor.clone().into(), filters: linear_filters > 0 })
}

/// See `Variant::unfiltered`.
pub fn unfiltered(bindings: &[Binding], arguments: &[Argument], device: &Properties) -> u64 {
    if !arguments.iter().any(|argument| matches!(argument, Argument::Sampler { .. })) {
        return 0;
    }
    let filters = |argument: &Argument| matches!(argument, Argument::Sampler { filters: true, .. });
    let nothing_filters = !arguments.iter().any(filters);
    let is_unfiltered = |(binding, argument): &(&Binding, &Argument)| match (&binding.resource, argument) {
        (Resource::Texture { sample: SampleType::Float, .. }, Argument::Texture { texture, .. }) => {
            let format = texture.attributes.get("format").text().unwrap_or("");
            let is_wide = format.ends_with("32float") && !device.has("float32-filterable");
            nothing_filters || is_wide || format.starts_with("depth")
        }
        (_, Argument::Sampler { .. }) => !filters(argument),
        _ => false,
    };
    let bits = bindings.iter().zip(arguments).map(|pair| u64::from(is_unfiltered(&pair)));
    bits.enumerate().fold(0, |mask, (place, bit)| mask | bit.unbounded_shl(place as u32))
}
