//! The app's own WebGPU objects. Only the backend looks inside `raw`.

use std::any::Any;
use std::rc::Rc;

/// A `GPUTexture` or a `GPUTextureView`.
#[derive(Debug)]
pub struct AppTexture {
    /// The same each time that the app passes the same object.
    pub id: u64,
    /// None for a view, which shows nothing of itself.
    pub info: Option<TextureInfo>,
    pub raw: Box<dyn Any>,
}

impl std::fmt::Display for AppTexture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.info.is_some() { "a GPUTexture" } else { "a GPUTextureView" })
    }
}

#[derive(Clone, Debug)]
pub struct TextureInfo {
    pub format: Rc<str>,
    pub dimension: Rc<str>,
    pub width: u64,
    pub height: u64,
    pub depth_or_array_layers: u64,
    pub sample_count: u64,
    pub usage: u64,
}

/// A `GPUBuffer`.
#[derive(Debug)]
pub struct AppBuffer {
    pub size: u64,
    pub usage: u64,
    pub is_mapped: bool,
    /// Where the app got the buffer from `expose`, the number that `expose` gave with it.
    pub exposed_as: Option<u64>,
    pub raw: Box<dyn Any>,
}
