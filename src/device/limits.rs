//! WebGPU's limits, under their WebGPU names.

use crate::error::{Error, Result};
use std::rc::Rc;

macro_rules! limits {
    ($($variant:ident $name:literal $default:expr),* $(,)?) => {
        /// The limits that the runtime itself consults.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit { $($variant),* }

        const CONSULTED: &[(&str, u64)] = &[$(($name, $default)),*];
    };
}

limits! {
    BufferSize "maxBufferSize" 256 << 20,
    StorageBindingSize "maxStorageBufferBindingSize" 128 << 20,
    UniformBindingSize "maxUniformBufferBindingSize" 64 << 10,
    StorageAlignment "minStorageBufferOffsetAlignment" 256,
    UniformAlignment "minUniformBufferOffsetAlignment" 256,
    BindGroups "maxBindGroups" 4,
    BindingsPerGroup "maxBindingsPerBindGroup" 1000,
    DynamicUniforms "maxDynamicUniformBuffersPerPipelineLayout" 8,
    StorageBuffers "maxStorageBuffersPerShaderStage" 8,
    UniformBuffers "maxUniformBuffersPerShaderStage" 12,
    SampledTextures "maxSampledTexturesPerShaderStage" 16,
    StorageTextures "maxStorageTexturesPerShaderStage" 4,
    Samplers "maxSamplersPerShaderStage" 16,
    WorkgroupMemory "maxComputeWorkgroupStorageSize" 16 << 10,
    Invocations "maxComputeInvocationsPerWorkgroup" 256,
    WorkgroupSizeX "maxComputeWorkgroupSizeX" 256,
    WorkgroupSizeY "maxComputeWorkgroupSizeY" 256,
    WorkgroupSizeZ "maxComputeWorkgroupSizeZ" 64,
    WorkgroupsPerDimension "maxComputeWorkgroupsPerDimension" 65535,
    Texture1d "maxTextureDimension1D" 8192,
    Texture2d "maxTextureDimension2D" 8192,
    Texture3d "maxTextureDimension3D" 2048,
    TextureLayers "maxTextureArrayLayers" 256,
}

/// The defaults of the limits that the runtime only reports, and keeps in profiles.
const OTHERS: &[(&str, u64)] = &[
    ("maxBindGroupsPlusVertexBuffers", 24),
    ("maxDynamicStorageBuffersPerPipelineLayout", 4),
    ("maxStorageBuffersInVertexStage", 8),
    ("maxStorageBuffersInFragmentStage", 8),
    ("maxStorageTexturesInVertexStage", 4),
    ("maxStorageTexturesInFragmentStage", 4),
    ("maxVertexBuffers", 8),
    ("maxVertexAttributes", 16),
    ("maxVertexBufferArrayStride", 2048),
    ("maxInterStageShaderVariables", 16),
    ("maxColorAttachments", 8),
    ("maxColorAttachmentBytesPerSample", 32),
    ("maxImmediateSize", 64),
];

/// Where the defaults of compatibility mode are lower.
const COMPATIBILITY: &[(&str, u64)] = &[
    ("maxUniformBufferBindingSize", 16 << 10),
    ("maxComputeInvocationsPerWorkgroup", 128),
    ("maxComputeWorkgroupSizeX", 128),
    ("maxComputeWorkgroupSizeY", 128),
    ("maxTextureDimension1D", 4096),
    ("maxTextureDimension2D", 4096),
    ("maxStorageBuffersInVertexStage", 0),
    ("maxStorageBuffersInFragmentStage", 4),
    ("maxStorageTexturesInVertexStage", 0),
    ("maxInterStageShaderVariables", 15),
    ("maxColorAttachments", 4),
];

impl Limit {
    /// Those that decide which configurations fit. Stored tuning is keyed by them, so the list must not change.
    pub const TUNED: [Limit; 4] =
        [Limit::WorkgroupMemory, Limit::Invocations, Limit::StorageBuffers, Limit::StorageBindingSize];
}

/// Every limit of a device, those that only a newer browser knows included.
#[derive(Clone, Debug)]
pub struct Limits {
    /// In the order of `Limit`. Every launch looks at several of these.
    consulted: [u64; CONSULTED.len()],
    others: Vec<(Rc<str>, u64)>,
}

impl Default for Limits {
    fn default() -> Self {
        let others = OTHERS.iter().map(|&(name, value)| (name.into(), value)).collect();
        Limits { consulted: std::array::from_fn(|place| CONSULTED[place].1), others }
    }
}

impl std::ops::Index<Limit> for Limits {
    type Output = u64;

    fn index(&self, limit: Limit) -> &u64 {
        &self.consulted[limit as usize]
    }
}

impl Limits {
    /// The defaults of compatibility mode.
    pub(super) fn compatibility() -> Limits {
        let mut limits = Limits::default();
        COMPATIBILITY.iter().for_each(|&(name, value)| limits.set(name, value));
        limits
    }

    pub fn check(&self, limit: Limit, what: &str, request: u64) -> Result<()> {
        if request > self[limit] {
            return Err(Error::limit(what, request, CONSULTED[limit as usize].0, self[limit]));
        }
        Ok(())
    }

    pub fn check_texture_size(&self, dimension: &str, [width, height, depth]: [u64; 3]) -> Result<()> {
        let (side, third, third_name) = match dimension {
            "3d" => (Limit::Texture3d, Limit::Texture3d, "the texture's depth"),
            "1d" => (Limit::Texture1d, Limit::TextureLayers, "the texture's layer count"),
            _ => (Limit::Texture2d, Limit::TextureLayers, "the texture's layer count"),
        };
        self.check(side, "the texture's width", width)?;
        self.check(side, "the texture's height", height)?;
        self.check(third, third_name, depth)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        let consulted = CONSULTED.iter().zip(self.consulted).map(|((name, _), value)| (*name, value));
        consulted.chain(self.others.iter().map(|(name, value)| (&**name, *value)))
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut u64)> {
        let consulted = CONSULTED.iter().zip(&mut self.consulted).map(|((name, _), value)| (*name, value));
        consulted.chain(self.others.iter_mut().map(|(name, value)| (&**name, value)))
    }

    pub fn named(&self, name: &str) -> Option<u64> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(super) fn set(&mut self, name: &str, value: u64) {
        if let Some((_, known)) = self.iter_mut().find(|(known, _)| *known == name) {
            *known = value;
            return;
        }
        self.others.push((name.into(), value));
    }

    /// For each limit, the weaker of the two.
    pub(super) fn weakened_to(mut self, other: &Limits) -> Limits {
        for (name, value) in self.iter_mut() {
            let theirs = other.named(name).unwrap_or(*value);
            *value = if name.starts_with("min") { theirs.max(*value) } else { theirs.min(*value) };
        }
        self
    }
}
