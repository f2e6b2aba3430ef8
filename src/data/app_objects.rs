//! The app's own WebGPU objects and images. Only the backend looks inside `raw`.

use super::TextureInfo;
use std::any::Any;

/// Bits of `GPUBufferUsage`.
pub mod buffer_usage {
    pub const COPY_SRC: u64 = 4;
    pub const COPY_DST: u64 = 8;
    pub const UNIFORM: u64 = 64;
    pub const STORAGE: u64 = 128;
    pub const INDIRECT: u64 = 256;
}

/// What the runtime remembers of a buffer or a texture that the app holds.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    /// The same each time that the app passes the same object.
    pub id: u64,
    /// The allocation that it was last wrapped as, or exposed from. That may have ended since.
    pub allocation: Option<u64>,
    /// It came from `expose`, and so is destroyed when its allocation ends.
    pub is_exposed: bool,
}

/// A `GPUTexture`, a `GPUTextureView` or a frame of video.
#[derive(Debug)]
pub struct AppTexture {
    pub identity: Identity,
    /// None for a view or a video, whose format and size JS cannot read.
    pub info: Option<TextureInfo>,
    pub video: Option<Video>,
    pub raw: Box<dyn Any>,
}

impl std::fmt::Display for AppTexture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match (&self.info, &self.video) {
            (Some(_), _) => "a GPUTexture",
            (_, Some(_)) => "a video frame",
            _ => "a GPUTextureView",
        })
    }
}

/// The texture is a `GPUExternalTexture`.
#[derive(Debug)]
pub struct Video {
    /// It came from a video element that will soon show another frame.
    pub is_playing: bool,
    /// Keeps the frame open until this is dropped, where the launch runs later than its call.
    pub hold: Option<Box<dyn Any>>,
}

/// A `GPUBuffer`.
#[derive(Debug)]
pub struct AppBuffer {
    pub identity: Identity,
    pub size: u64,
    pub usage: u64,
    pub is_mapped: bool,
    pub raw: Box<dyn Any>,
}

/// An `ImageBitmap`, a canvas, a video frame or the like.
pub struct AppImage {
    pub size: [u64; 2],
    pub raw: Box<dyn Any>,
}
