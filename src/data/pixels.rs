//! An image's pixels as texels. This is for dry mode, and for the kinds of image that a browser cannot copy itself.

use super::{Bytes, DType, Texel};
use crate::error::Result;
use crate::fail;

/// From 8-bit RGBA. As in WebGPU, the numbers stay as they are encoded, whatever the format's colour space.
pub fn pixels_as(format: &str, pixels: &Bytes) -> Result<Bytes> {
    if format.starts_with("rgba8") {
        return Ok(pixels.clone());
    }
    let Some(Texel { bytes, dtype }) = Texel::of(format).filter(|texel| texel.dtype != DType::U32) else {
        fail!(Unsupported, "this image cannot be turned into {format} here; write its bytes");
    };
    let order = if format.starts_with("bgra") { [2, 1, 0, 3] } else { [0, 1, 2, 3] };
    let largest = if dtype.is_float() { 1.0 } else { dtype.decode(u32::MAX) };
    let (pixels, size) = (pixels.to_vec()?, dtype.size() as usize);
    let mut texels = Bytes::zeroed_vec(pixels.len() as u64 / 4 * bytes)?;
    for (pixel, texel) in pixels.chunks_exact(4).zip(texels.chunks_exact_mut(bytes as usize)) {
        for (channel, place) in texel.chunks_exact_mut(size).zip(order) {
            channel.copy_from_slice(&dtype.encode(f64::from(pixel[place]) * largest / 255.0).to_le_bytes()[..size]);
        }
    }
    Ok(texels.into())
}
