//! Checking textures and samplers. A view shows nothing of itself, so its faults come later, with the data.

use super::{Argument, Operand};
use crate::command::{Filter, Sampler};
use crate::data::TextureInfo;
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::wgsl::{Dimension, Resource, SampleType};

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
