//! A `GPUSamplerDescriptor`, with WebGPU's names and defaults.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Sampler {
    address_mode_u: AddressMode,
    address_mode_v: AddressMode,
    address_mode_w: AddressMode,
    mag_filter: Filter,
    min_filter: Filter,
    mipmap_filter: Filter,
    pub lod_min_clamp: f64,
    pub lod_max_clamp: f64,
    pub compare: Option<Comparison>,
    pub max_anisotropy: u64,
    /// Accepted so that a descriptor written for WebGPU works as it is.
    #[serde(skip_serializing)]
    label: serde::de::IgnoredAny,
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler {
            address_mode_u: AddressMode::ClampToEdge,
            address_mode_v: AddressMode::ClampToEdge,
            address_mode_w: AddressMode::ClampToEdge,
            mag_filter: Filter::Nearest,
            min_filter: Filter::Nearest,
            mipmap_filter: Filter::Nearest,
            lod_min_clamp: 0.0,
            lod_max_clamp: 32.0,
            compare: None,
            max_anisotropy: 1,
            label: serde::de::IgnoredAny,
        }
    }
}

impl Sampler {
    /// Equal for two samplers exactly if they act alike.
    pub fn key(&self) -> [u64; 2] {
        let modes = self.address_modes().map(|mode| mode as u64);
        let choices = modes.into_iter().chain(self.filters().map(|filter| filter as u64));
        let choices = choices.fold(self.compare.map_or(0, |it| it as u64 + 1), |key, choice| key << 2 | choice);
        let clamps = [self.lod_min_clamp, self.lod_max_clamp].map(|clamp| u64::from((clamp as f32).to_bits()));
        [choices << 16 | self.max_anisotropy.min(u16::MAX.into()), clamps[0] << 32 | clamps[1]]
    }

    pub fn address_modes(&self) -> [AddressMode; 3] {
        [self.address_mode_u, self.address_mode_v, self.address_mode_w]
    }

    pub fn filters(&self) -> [Filter; 3] {
        [self.mag_filter, self.min_filter, self.mipmap_filter]
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AddressMode {
    ClampToEdge,
    Repeat,
    MirrorRepeat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}
