//! Profiles: a name, or fields of a saved `properties.toJSON()`. A real device describes itself likewise.

use super::{Limits, PROFILE_VERSION, Properties};
use crate::data::{Ceiling, Lenient};
use crate::error::Result;
use crate::fail;
use serde::de::{self, IgnoredAny, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::rc::Rc;

const CORE_FEATURE: &str = "core-features-and-limits";
const MAX_ALIGNMENT: u64 = 4096;
/// 4 TiB. A fill takes commands in proportion to its size, even on a dry device.
const MAX_LIMIT: u64 = 1 << 42;

#[derive(Clone, Debug)]
pub enum Profile {
    WebGpuDefault,
    WebGpuCompatibility,
    Described(Description),
}

/// What is left out stays as the device has it.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub format_version: Option<u64>,
    pub vendor: Option<Rc<str>>,
    pub architecture: Option<Rc<str>>,
    pub description: Option<Rc<str>>,
    pub is_software: Option<bool>,
    pub is_compatibility: Option<bool>,
    pub features: Option<Vec<Rc<str>>>,
    pub wgsl_features: Option<Vec<Rc<str>>>,
    pub subgroup_min_size: Option<u64>,
    pub subgroup_max_size: Option<u64>,
    /// Every other field, with None for a value that no limit could have.
    pub limits: Vec<(String, Option<u64>)>,
}

/// What a profile lets the request for a device ask for. The browser then refuses whatever the weaker device would,
/// even where Sluice cannot see it, as with the format behind a texture view.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Allowance {
    /// None allows them all.
    features: Option<Vec<Rc<str>>>,
    is_compatibility: bool,
}

impl Profile {
    pub fn allowance(&self) -> Allowance {
        match self {
            Profile::WebGpuDefault => Allowance { features: Some(Vec::new()), is_compatibility: false },
            Profile::WebGpuCompatibility => Allowance { features: Some(Vec::new()), is_compatibility: true },
            Profile::Described(fields) => {
                Allowance { features: fields.features.clone(), is_compatibility: fields.is_compatibility == Some(true) }
            }
        }
    }
}

impl Properties {
    /// A dry or CPU device becomes the profile. A real one stays itself, with no more ability than the profile has.
    pub fn with_profile(self, profile: &Profile) -> Result<Properties> {
        let mut wanted = match profile {
            Profile::WebGpuDefault => Properties { features: Vec::new(), limits: Limits::default(), ..self.clone() },
            Profile::WebGpuCompatibility => Properties {
                is_compatibility: true,
                features: Vec::new(),
                limits: Limits::compatibility(),
                ..self.clone()
            },
            Profile::Described(fields) => self.clone().with_fields(fields.clone(), fields.format_version.is_some())?,
        };
        if wanted.is_compatibility {
            wanted.features.retain(|name| &**name != CORE_FEATURE);
        }
        if !self.is_real() {
            return Ok(wanted);
        }
        let common = |ours: Vec<Rc<str>>, theirs: &[Rc<str>]| ours.into_iter().filter(|n| theirs.contains(n)).collect();
        Ok(Properties {
            is_compatibility: self.is_compatibility || wanted.is_compatibility,
            features: common(self.features, &wanted.features),
            wgsl_features: common(self.wgsl_features, &wanted.wgsl_features),
            limits: self.limits.weakened_to(&wanted.limits),
            ..self
        })
    }

    /// What a browser wrote may hold fields that are new to us. In a profile written by hand they are typos.
    pub(super) fn with_fields(mut self, fields: Description, is_from_browser: bool) -> Result<Properties> {
        if let Some(version) = fields.format_version.filter(|&version| version > PROFILE_VERSION) {
            fail!(Unsupported, "formatVersion: this profile has version {version}; update sluice-gpu to read it");
        }
        for (name, value) in fields.limits {
            self.set_limit(&name, value, is_from_browser).map_err(|error| error.within(name))?;
        }
        Ok(Properties {
            vendor: fields.vendor.unwrap_or(self.vendor),
            architecture: fields.architecture.unwrap_or(self.architecture),
            description: fields.description.unwrap_or(self.description),
            is_software: fields.is_software.unwrap_or(self.is_software),
            is_compatibility: fields.is_compatibility.unwrap_or(self.is_compatibility),
            features: fields.features.unwrap_or(self.features),
            wgsl_features: fields.wgsl_features.unwrap_or(self.wgsl_features),
            subgroup_min_size: fields.subgroup_min_size.unwrap_or(self.subgroup_min_size),
            subgroup_max_size: fields.subgroup_max_size.unwrap_or(self.subgroup_max_size),
            ..self
        })
    }

    fn set_limit(&mut self, name: &str, value: Option<u64>, is_from_browser: bool) -> Result<()> {
        let is_known = self.limits.named(name).is_some();
        let limit = match value {
            _ if !is_known && !is_from_browser => fail!(InvalidArgument, "no device property has this name"),
            None | Some(u64::MAX) if !is_known => return Ok(()),
            None => fail!(InvalidArgument, "expected a non-negative integer or Infinity"),
            Some(limit) => limit.min(MAX_LIMIT),
        };
        if name.ends_with("Alignment") && !(limit.is_power_of_two() && (4..=MAX_ALIGNMENT).contains(&limit)) {
            fail!(InvalidArgument, "expected a power of two from 4 to {MAX_ALIGNMENT}, got {limit}");
        }
        if name == "maxComputeWorkgroupsPerDimension" && limit == 0 {
            fail!(InvalidArgument, "expected at least 1, got 0");
        }
        self.limits.set(name, limit);
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Profile, D::Error> {
        deserializer.deserialize_any(ProfileVisitor)
    }
}

/// This is written by hand because limits lie among the other fields, under names that only the browser knows.
struct ProfileVisitor;

impl<'de> Visitor<'de> for ProfileVisitor {
    type Value = Profile;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"webgpu-default\", \"webgpu-compatibility\" or an object of device properties")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Profile, E> {
        match name {
            "webgpu-default" => Ok(Profile::WebGpuDefault),
            "webgpu-compatibility" => Ok(Profile::WebGpuCompatibility),
            _ => Err(E::invalid_value(Unexpected::Str(name), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Profile, A::Error> {
        let mut fields = Description::default();
        while let Some(name) = map.next_key::<&str>()? {
            match name {
                "formatVersion" => fields.format_version = map.next_value()?,
                "backend" => _ = map.next_value::<IgnoredAny>()?,
                "vendor" => fields.vendor = map.next_value()?,
                "architecture" => fields.architecture = map.next_value()?,
                "description" => fields.description = map.next_value()?,
                "isSoftware" => fields.is_software = map.next_value()?,
                "isCompatibility" => fields.is_compatibility = map.next_value()?,
                "features" => fields.features = map.next_value()?,
                "wgslFeatures" => fields.wgsl_features = map.next_value()?,
                "subgroupMinSize" => fields.subgroup_min_size = map.next_value()?,
                "subgroupMaxSize" => fields.subgroup_max_size = map.next_value()?,
                _ => fields.limits.push((name.into(), map.next_value::<Lenient<Ceiling>>()?.0.map(|limit| limit.0))),
            }
        }
        Ok(Profile::Described(fields))
    }
}
