//! Checking textures and samplers. A view shows nothing of itself, so its faults come later, with the data.

use super::{Argument, Operand};
use crate::command::{Filter, Sampler};
use crate::data::TextureInfo;
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Binding, Dimension, Resource, SampleType};

/// Bits of `GPUTextureUsage`.
const TEXTURE_BINDING: u64 = 4;
const STORAGE_BINDING: u64 = 8;

pub fn operand(resource: &Resource, given: Argument, device: &Properties) -> Result<Operand> {
    match (resource, given) {
        (Resource::Sampler { comparison }, Argument::Sampler(sampler)) => {
            check_sampler(sampler, *comparison)?;
            Ok(Operand::Sampler(sampler.clone()))
        }
        (Resource::Sampler { .. }, _) => Err(given.mismatch("a sampler descriptor, such as { magFilter: \"linear\" }")),
        (_, Argument::Texture(texture)) => {
            texture.info.iter().try_for_each(|info| check_texture(info, resource))?;
            let is_written = matches!(resource, Resource::StorageTexture { writable: true, .. });
            Ok(Operand::Texture { texture: texture.clone(), is_written })
        }
        _ if device.is_dry => fail!(Unsupported, "a dry runtime has no textures, so expected none, got {given}"),
        _ => Err(given.mismatch("a GPUTexture or a GPUTextureView")),
    }
}

fn check_texture(texture: &TextureInfo, resource: &Resource) -> Result<()> {
    let format = &*texture.format;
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
            let samples = texture.sample_count;
            if (samples > 1) != *multisampled {
                fail!(InvalidArgument, "a texture with a sampleCount of {samples} does not suit the binding's type");
            }
            (dimension, TEXTURE_BINDING, "TEXTURE_BINDING")
        }
        _ => return Ok(()),
    };
    if texture.usage & usage == 0 {
        fail!(InvalidArgument, "expected a texture with the usage {usage_name}, got one without");
    }
    let layers = texture.depth_or_array_layers;
    if (*dimension == Dimension::Cube && layers < 6)
        || (*dimension == Dimension::CubeArray && !layers.is_multiple_of(6))
    {
        fail!(InvalidArgument, "expected 6 layers for each cube, got {layers}");
    }
    let expected = match dimension {
        Dimension::D1 => "1d",
        Dimension::D3 => "3d",
        _ => "2d",
    };
    if *texture.dimension != *expected {
        fail!(InvalidArgument, "dimension: expected \"{expected}\", got \"{}\"", texture.dimension);
    }
    Ok(())
}

fn check_sampler(sampler: &Sampler, is_comparison: bool) -> Result<()> {
    let (least, most) = (sampler.lod_min_clamp as f32, sampler.lod_max_clamp as f32);
    if !(most.is_finite() && (0.0..=most).contains(&least)) {
        fail!(InvalidArgument, "expected 0 <= lodMinClamp <= lodMaxClamp, both finite");
    }
    if sampler.max_anisotropy == 0 || (sampler.max_anisotropy > 1 && sampler.filters() != [Filter::Linear; 3]) {
        fail!(InvalidArgument, "maxAnisotropy must be 1, or more with all three filters \"linear\"");
    }
    if sampler.compare.is_some() != is_comparison {
        fail!(InvalidArgument, "`compare` must be given for a sampler_comparison, and only for one");
    }
    Ok(())
}

/// See `Variant::unfiltered`.
pub fn unfiltered(bindings: &[Binding], operands: &[Operand], device: &Properties) -> u64 {
    if !operands.iter().any(|operand| matches!(operand, Operand::Sampler(_))) {
        return 0;
    }
    let filters = |operand: &Operand| matches!(operand, Operand::Sampler(it) if it.filters().contains(&Filter::Linear));
    let nothing_filters = !operands.iter().any(filters);
    let is_unfiltered = |(binding, operand): (&Binding, &Operand)| match (&binding.resource, operand) {
        (Resource::Texture { sample: SampleType::Float, .. }, Operand::Texture { texture, .. }) => {
            let format = texture.info.as_ref().map_or("", |info| &info.format);
            let is_wide = format.ends_with("32float") && !device.has("float32-filterable");
            nothing_filters || is_wide || format.starts_with("depth")
        }
        (_, Operand::Sampler(_)) => !filters(operand),
        _ => false,
    };
    let bits = bindings.iter().zip(operands).map(is_unfiltered).map(u64::from);
    bits.enumerate().fold(0, |mask, (place, bit)| mask | bit.unbounded_shl(place as u32))
}
