//! Checking textures and samplers. JS cannot read a `GPUTextureView`'s format or size, so a wrong one fails later, at
//! the reads that depend on it.

use super::{Argument, BufferUse, Operand, video};
use crate::command::{Filter, Sampler};
use crate::data::texture_usage::{STORAGE_BINDING, TEXTURE_BINDING};
use crate::data::{TextureInfo, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::memory::Memory;
use crate::wgsl::{Dimension, Resource, SampleType};

pub fn operand(resource: &Resource, given: Argument, memory: &Memory, device: &Properties) -> Result<Operand> {
    let is_written = resource.is_writable();
    match (resource, given) {
        (Resource::Sampler { comparison }, Argument::Sampler(sampler)) => {
            check_sampler(sampler, *comparison)?;
            Ok(Operand::Sampler(sampler.clone()))
        }
        (Resource::Sampler { .. }, _) => Err(given.mismatch("a sampler descriptor, such as { magFilter: \"linear\" }")),
        (Resource::ExternalTexture, _) => video::operand(given, memory),
        (_, Argument::AppTexture(texture)) if texture.video.is_some() => {
            Err(given.mismatch("a texture, as only a `texture_external` takes video"))
        }
        (_, Argument::DeviceTexture(slice)) => {
            let region = memory.resolve(&slice)?;
            if let Some(info) = &memory[region.allocation].texture {
                check_texture(info, resource, device)?;
                check_layers(info, resource)?;
            }
            Ok(Operand::Buffer(BufferUse::of_texture(region, is_written)))
        }
        (_, Argument::AppTexture(texture)) => {
            if let Some(info) = &texture.info {
                check_texture(info, resource, device)?;
                if device.is_compatibility {
                    check_layers(info, resource)?;
                }
            }
            Ok(Operand::AppTexture { texture: texture.clone(), is_written })
        }
        // Most likely the object is a test's mock of a `GPUTexture`.
        (_, Argument::Plain(Value::Record(_))) if !device.is_real() => {
            fail!(Unsupported, "a {} runtime has no raw textures; make one with `texture`", device.backend.name())
        }
        _ => Err(given.mismatch("a DeviceTexture, a GPUTexture or a GPUTextureView")),
    }
}

fn check_texture(texture: &TextureInfo, resource: &Resource, device: &Properties) -> Result<()> {
    // Under a profile, the app's own texture may be larger than the weaker device allows.
    device.limits.check_texture_size(&texture.dimension, texture.size)?;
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
        fail!(InvalidArgument, "expected a texture with the usage {usage_name}, got one of format {format} without");
    }
    let layers = texture.size[2];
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

/// Refuses layers that the binding cannot show, since for a `DeviceTexture` they would hide a mistake. A raw texture
/// may be bound by its first layer, so it gets this check only in compatibility mode, which cannot do that.
fn check_layers(texture: &TextureInfo, resource: &Resource) -> Result<()> {
    let (Resource::Texture { dimension, .. } | Resource::StorageTexture { dimension, .. }) = resource else {
        return Ok(());
    };
    let layers = texture.size[2];
    if (*dimension == Dimension::D2 && layers > 1) || (*dimension == Dimension::Cube && layers > 6) {
        fail!(InvalidArgument, "the binding is no array, but the texture has {layers} layers");
    }
    if matches!(dimension, Dimension::Cube | Dimension::CubeArray) && texture.size[0] != texture.size[1] {
        fail!(InvalidArgument, "expected the square faces of a cube, got {texture}");
    }
    match &texture.texture_binding_view_dimension {
        Some(only) if matches!(resource, Resource::Texture { .. }) && **only != *dimension.name() => {
            fail!(InvalidArgument, "in compatibility mode, this texture can be sampled only as \"{only}\"")
        }
        _ => Ok(()),
    }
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
