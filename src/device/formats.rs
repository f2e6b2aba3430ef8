//! The colour formats of WebGPU, and what a device can do with each.

use super::Properties;
use crate::data::TextureInfo;
use crate::data::texture_usage::{COPY_DST, COPY_SRC, RENDER_ATTACHMENT, STORAGE_BINDING, TEXTURE_BINDING};
use crate::error::Result;
use crate::fail;
use std::rc::Rc;

#[derive(Clone, Copy)]
enum When {
    Always,
    Never,
    /// Not in compatibility mode.
    Core,
    Feature(&'static str),
}

use When::{Always, Core, Feature, Never};

const TIER_1: When = Feature("texture-formats-tier1");

/// Formats, and when they exist, can be storage textures, and can be rendered to.
const FORMATS: &[(&str, [When; 3])] = &[
    ("rgba8unorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float", [Always, Always, Always]),
    ("r32uint r32sint r32float rgba32uint rgba32sint rgba32float", [Always, Always, Always]),
    ("rg32uint rg32sint rg32float", [Always, Core, Always]),
    ("r8unorm r8uint r8sint rg8unorm rg8uint rg8sint rgb10a2uint rgb10a2unorm", [Always, TIER_1, Always]),
    ("r16uint r16sint r16float rg16uint rg16sint rg16float", [Always, TIER_1, Always]),
    ("r16unorm r16snorm rg16unorm rg16snorm rgba16unorm rgba16snorm", [TIER_1, TIER_1, TIER_1]),
    ("r8snorm rg8snorm", [Always, TIER_1, TIER_1]),
    ("rgba8snorm", [Always, Always, TIER_1]),
    ("rgba8unorm-srgb", [Always, Never, Always]),
    ("bgra8unorm", [Always, Feature("bgra8unorm-storage"), Always]),
    ("bgra8unorm-srgb", [Core, Never, Always]),
    ("rg11b10ufloat", [Always, TIER_1, Feature("rg11b10ufloat-renderable")]),
    ("rgb9e5ufloat", [Always, Never, Never]),
];

impl Properties {
    /// A texture with every usage that it can have here. `view` is the dimension that it is most likely sampled as.
    pub fn texture_info(&self, format: &Rc<str>, dimension: &str, size: [u64; 3], view: &str) -> Result<TextureInfo> {
        let impossible = if dimension == "2d" { 0 } else { RENDER_ATTACHMENT };
        Ok(TextureInfo {
            format: format.clone(),
            dimension: dimension.into(),
            size,
            mip_level_count: 1,
            sample_count: 1,
            usage: self.usages_of(format)? & !impossible,
            texture_binding_view_dimension: self.is_compatibility.then(|| view.into()),
        })
    }

    /// Every usage that a 2D texture of this format can have here.
    pub fn usages_of(&self, format: &str) -> Result<u64> {
        let row = FORMATS.iter().find(|(names, _)| names.split(' ').any(|name| name == format));
        let Some(&(_, [exists, is_storable, is_renderable])) = row else {
            let expected = "an uncompressed colour format, such as \"rgba8unorm\"";
            fail!(InvalidArgument, "format: expected {expected}, got \"{format:.40}\"");
        };
        match exists {
            Feature(name) if !self.has(name) => {
                fail!(Unsupported, "the format {format} needs the feature \"{name}\", which this device lacks")
            }
            Core if self.is_compatibility => fail!(Unsupported, "compatibility mode lacks the format {format}"),
            _ => {}
        }
        let usage_if = |when, usage| if self.allows(when) { usage } else { 0 };
        let optional = usage_if(is_storable, STORAGE_BINDING) | usage_if(is_renderable, RENDER_ATTACHMENT);
        Ok(COPY_SRC | COPY_DST | TEXTURE_BINDING | optional)
    }

    fn allows(&self, when: When) -> bool {
        match when {
            Always => true,
            Never => false,
            Core => !self.is_compatibility,
            Feature(name) => self.has(name),
        }
    }
}
