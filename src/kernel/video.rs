//! Checking the argument of a `texture_external`: a frame of video, or a plain colour texture in its place.

use super::{Argument, BufferUse, Operand};
use crate::data::TextureInfo;
use crate::data::texture_usage::TEXTURE_BINDING;
use crate::error::Result;
use crate::fail;
use crate::memory::Memory;

pub fn operand(given: Argument, memory: &Memory) -> Result<Operand> {
    match given {
        Argument::AppTexture(texture) => {
            texture.info.iter().try_for_each(check_in_place_of_frame)?;
            Ok(Operand::AppTexture { texture: texture.clone(), is_written: false })
        }
        Argument::DeviceTexture(slice) => {
            let region = memory.resolve(&slice)?;
            memory[region.allocation].texture.iter().try_for_each(|info| check_in_place_of_frame(info))?;
            Ok(Operand::Buffer(BufferUse::of_texture(region, false)))
        }
        _ => Err(given.mismatch("a VideoFrame, an HTMLVideoElement, a GPUExternalTexture or a texture")),
    }
}

fn check_in_place_of_frame(texture: &TextureInfo) -> Result<()> {
    if !matches!(&*texture.format, "rgba8unorm" | "bgra8unorm" | "rgba16float") {
        fail!(InvalidArgument, "expected the format rgba8unorm, bgra8unorm or rgba16float, got {}", texture.format);
    }
    if &*texture.dimension != "2d" || [texture.size[2], texture.mip_level_count, texture.sample_count] != [1; 3] {
        fail!(InvalidArgument, "expected a 2D texture with one layer, mip level and sample, got {texture}");
    }
    if texture.usage & TEXTURE_BINDING == 0 {
        fail!(InvalidArgument, "expected a texture with the usage TEXTURE_BINDING, got one without");
    }
    Ok(())
}
