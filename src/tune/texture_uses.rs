//! How a recording uses the app's raw textures. A view does not show which texture it is of, so all that can be told
//! apart is one JS object from another.

use crate::data::AppTexture;
use crate::error::Result;
use crate::fail;
use crate::runtime::Op;
use crate::wgsl::{Dimension, Resource};
use std::rc::Rc;

/// One texture argument of one launch.
pub struct TextureUse<'a> {
    pub texture: &'a Rc<AppTexture>,
    /// The launch's place among the operations.
    launch: usize,
    is_read: bool,
    /// The format and the dimension that the binding declares, if it is writable.
    pub written_as: Option<(&'a Rc<str>, Dimension)>,
}

impl TextureUse<'_> {
    pub fn id(&self) -> u64 {
        self.texture.identity.id
    }

    pub fn is_view(&self) -> bool {
        self.texture.info.is_none()
    }
}

pub fn texture_uses(ops: &[Op]) -> Vec<TextureUse<'_>> {
    let mut uses = Vec::new();
    for (place, op) in ops.iter().enumerate() {
        let Op::Launch(launch) = op else { continue };
        for (binding, texture, _) in launch.app_textures().filter(|(_, texture, _)| texture.video.is_none()) {
            let (is_read, written_as) = match &launch.kernel.program.entry.bindings[binding].resource {
                Resource::StorageTexture { format, dimension, readable, writable: true } => {
                    (*readable, Some((format, *dimension)))
                }
                _ => (true, None),
            };
            uses.push(TextureUse { texture, launch: place, is_read, written_as });
        }
    }
    uses
}

/// While tuning, writes go to scratch textures. A later read of the same texture through another object would get the
/// app's texels instead, and the comparison would then say nothing about the launch that wrote.
pub fn check_verifiable(ops: &[Op]) -> Result<()> {
    let uses = texture_uses(ops);
    for op in ops {
        if let Op::Launch(launch) = op
            && launch.app_textures().any(|(_, texture, _)| texture.video.as_ref().is_some_and(|video| video.is_playing))
        {
            fail!(
                Unsupported,
                "a playing video gives each configuration another frame; pause it, or pass a VideoFrame"
            );
        }
        let mut is_also_raw = false;
        op.for_each_region(|region, is_written| {
            let is_same = |raw: &&TextureUse| raw.texture.identity.allocation == Some(region.allocation.0);
            is_also_raw |= uses.iter().filter(is_same).any(|raw| is_written || raw.written_as.is_some());
        });
        if is_also_raw {
            fail!(Unsupported, "a texture is written and is used both raw and as a DeviceTexture; use one of the two");
        }
    }
    let mut written: Vec<&TextureUse> = Vec::new();
    for used in &uses {
        if written.iter().any(|earlier| earlier.id() == used.id()) {
            continue;
        }
        for earlier in written.iter().filter(|earlier| used.is_read && (used.is_view() || earlier.is_view())) {
            // If the launch that wrote also used this object, the two are different textures, or WebGPU would refuse.
            if !uses.iter().any(|it| it.id() == used.id() && it.launch == earlier.launch) {
                fail!(
                    Unsupported,
                    "a view hides whether one launch reads what another wrote; pass the GPUTextures, use one view \
                     object for both, or set the tolerance to \"unchecked\""
                );
            }
        }
        if used.written_as.is_some() {
            written.push(used);
        }
    }
    Ok(())
}
