//! What a kernel does with textures that not every device allows. The browser would refuse it too, but later, and not
//! where a profile only pretends that something is missing.

use crate::data::texture_usage::STORAGE_BINDING;
use crate::device::{Limit, Properties};
use crate::error::{Code, Error, Result};
use crate::fail;
use crate::wgsl::{Dimension, EntryPoint, Resource, ResourceUse, SampleType};
use std::collections::BTreeSet;

pub fn check(entry: &EntryPoint, device: &Properties) -> Result<()> {
    for (place, binding) in entry.bindings.iter().enumerate() {
        let outcome = match &binding.resource {
            Resource::StorageTexture { format, readable, writable, .. } => {
                check_storage_format(format, *readable, *writable, device)
            }
            Resource::Texture { .. } if device.is_compatibility => check_in_compatibility_mode(entry, place),
            _ => Ok(()),
        };
        outcome.map_err(|error| error.within(format_args!("argument \"{}\"", binding.name)))?;
    }
    if device.is_compatibility { check_texture_units(entry, device) } else { Ok(()) }
}

fn check_storage_format(format: &str, is_read: bool, is_written: bool, device: &Properties) -> Result<()> {
    let usages = match device.usages_of(format) {
        // A format that Sluice does not know is the browser's to judge.
        Err(error) if error.code() != Code::Unsupported => return Ok(()),
        usages => usages?,
    };
    if usages & STORAGE_BINDING == 0 {
        fail!(Unsupported, "this device has no storage textures of the format {format}");
    }
    if is_read && is_written && !format.starts_with("r32") && !device.has("texture-formats-tier2") {
        fail!(
            Unsupported,
            "`read_write` on {format} needs the feature \"texture-formats-tier2\", which this device lacks"
        );
    }
    if is_read { device.check_requires("readonly_and_readwrite_storage_textures") } else { Ok(()) }
}

fn check_in_compatibility_mode(entry: &EntryPoint, texture: usize) -> Result<()> {
    let is_plain = |sampler: usize| matches!(entry.bindings[sampler].resource, Resource::Sampler { comparison: false });
    let is_read_plainly =
        || entry.uses.contains(&ResourceUse::Load { texture }) || samplers_of(entry, texture).into_iter().any(is_plain);
    match entry.bindings[texture].resource {
        Resource::Texture { dimension: Dimension::CubeArray, .. } => {
            fail!(Unsupported, "compatibility mode has no arrays of cubes")
        }
        Resource::Texture { sample: SampleType::Depth, .. } if is_read_plainly() => {
            fail!(Unsupported, "compatibility mode can only compare a depth texture; bind it as a texture of f32")
        }
        _ => Ok(()),
    }
}

/// OpenGL ES binds a texture and its sampler together, so each pair takes a unit of its own.
fn check_texture_units(entry: &EntryPoint, device: &Properties) -> Result<()> {
    let units_of = |place: usize| {
        let pairs = samplers_of(entry, place).len().max(1) as u64;
        match entry.bindings[place].resource {
            Resource::Texture { .. } => pairs,
            Resource::ExternalTexture => 1 + 3 * pairs,
            _ => 0,
        }
    };
    let units = (0..entry.bindings.len()).map(units_of).sum();
    let most = device.limits[Limit::SampledTextures].min(device.limits[Limit::Samplers]);
    if units > most {
        return Err(Error::limit(
            "the number of pairs of a texture and a sampler",
            units,
            "of compatibility mode",
            most,
        ));
    }
    Ok(())
}

fn samplers_of(entry: &EntryPoint, place: usize) -> BTreeSet<usize> {
    let sampler_of = |found: &ResourceUse| match *found {
        ResourceUse::Sample { texture, sampler, .. } if texture == place => Some(sampler),
        _ => None,
    };
    entry.uses.iter().filter_map(sampler_of).collect()
}
