//! Decides which of a launch's textures and samplers take part in filtering.
//!
//! A pipeline's layout says of each sampler whether it may filter, and every texture that the code pairs with such a
//! sampler must then be filterable. All other textures are declared unfilterable, which accepts every format.

use super::Operand;
use crate::command::Filter;
use crate::device::Properties;
use crate::error;
use crate::error::{Error, Result};
use crate::memory::Memory;
use crate::wgsl::{Binding, EntryPoint, Resource, ResourceUse, SampleType};

/// None for a `GPUTextureView`, whose format JS cannot read.
fn format_of<'a>(texture: &'a Operand, memory: &'a Memory) -> Option<&'a str> {
    match texture {
        Operand::Buffer(used) => memory[used.region.allocation].texture.as_ref().map(|info| &*info.format),
        Operand::AppTexture { texture, .. } => texture.info.as_ref().map(|info| &*info.format),
        _ => None,
    }
}

/// Refuses a sampler that filters a texture which cannot be filtered, and gives `Variant::unfiltered`.
pub fn check(entry: &EntryPoint, operands: &[Operand], memory: &Memory, device: &Properties) -> Result<u64> {
    let mut unfiltered = 0;
    for Pair { texture, sampler, is_certain } in pairs(entry) {
        let format = format_of(&operands[texture], memory);
        let can_be_filtered = format.map(|format| is_filterable(format, device));
        if !matches!(&operands[sampler], Operand::Sampler(it) if it.filters().contains(&Filter::Linear)) {
            // Where it does no harm, the sampler stays declared as `compile` declares it, which saves a pipeline.
            if can_be_filtered != Some(true) && may_filter(entry, sampler) {
                unfiltered |= bit_of(entry, sampler);
            }
        } else if !has_filterable_type(entry, texture) || (can_be_filtered == Some(false) && is_certain) {
            let [texture, sampler] = [texture, sampler].map(|place| &entry.bindings[place].name);
            return Err(refusal(format).within(format_args!("the sampler \"{sampler}\" filters \"{texture}\"")));
        } else if can_be_filtered == Some(false) {
            unfiltered |= bit_of(entry, texture);
        }
    }
    Ok(unfiltered)
}

/// Whether the layout declares the binding at `place` a sampler that filters, or a texture that is filtered.
pub fn filters(entry: &EntryPoint, place: usize, unfiltered: u64) -> bool {
    let takes_part = match entry.bindings[place].resource {
        Resource::Sampler { .. } => may_filter(entry, place),
        Resource::Texture { .. } => {
            pairs(entry).any(|pair| pair.texture == place && filters(entry, pair.sampler, unfiltered))
        }
        _ => false,
    };
    takes_part && unfiltered & bit_of(entry, place) == 0
}

/// A texture and a sampler that the code uses together. The fields are those of `ResourceUse::Sample`.
struct Pair {
    texture: usize,
    sampler: usize,
    is_certain: bool,
}

/// Comparison samplers are left out, as they may filter any depths.
fn pairs(entry: &EntryPoint) -> impl Iterator<Item = Pair> {
    let is_plain = |place: usize| matches!(entry.bindings[place].resource, Resource::Sampler { comparison: false });
    entry.uses.iter().filter_map(move |found| match *found {
        ResourceUse::Sample { texture, sampler, is_certain } if is_plain(sampler) => {
            Some(Pair { texture, sampler, is_certain })
        }
        _ => None,
    })
}

/// Whether the types of all the sampler's textures can be filtered.
fn may_filter(entry: &EntryPoint, sampler: usize) -> bool {
    pairs(entry).all(|pair| pair.sampler != sampler || has_filterable_type(entry, pair.texture))
}

fn has_filterable_type(entry: &EntryPoint, texture: usize) -> bool {
    !matches!(entry.bindings[texture].resource, Resource::Texture { sample, .. } if sample != SampleType::Float)
}

/// Devices allow up to 48 textures and 16 samplers. Under a profile that allows more, the last ones share a bit.
fn bit_of(entry: &EntryPoint, place: usize) -> u64 {
    let has_bit = |it: &&Binding| matches!(it.resource, Resource::Texture { .. } | Resource::Sampler { .. });
    1 << entry.bindings[..place].iter().filter(has_bit).count().min(63)
}

fn is_filterable(format: &str, device: &Properties) -> bool {
    let is_never = format.starts_with("depth") || format.ends_with("16unorm") || format.ends_with("16snorm");
    !is_never && (!format.ends_with("32float") || device.has("float32-filterable"))
}

/// The code is "compile" because no pipeline can be made of the kernel for this pair.
#[cold]
fn refusal(format: Option<&str>) -> Error {
    match format {
        Some(format @ ("r32float" | "rg32float" | "rgba32float")) => {
            error!(Compile, "for {format} that needs the feature \"float32-filterable\", which this device lacks")
        }
        _ => error!(Compile, "{} cannot be filtered", format.unwrap_or("a texture of integers or depths")),
    }
}
