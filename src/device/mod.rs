//! What a device can do, and profiles that make it act as another.

mod formats;
mod limits;
mod profile;

pub use limits::{Limit, Limits};
pub use profile::{Allowance, Description, Profile};

use crate::cache::fingerprint;
use crate::error::Result;
use crate::fail;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use std::rc::Rc;

/// The version of the format in which properties are saved as a profile.
pub const PROFILE_VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackendKind {
    WebGpu,
    Dry,
    Cpu,
}

impl BackendKind {
    pub fn name(self) -> &'static str {
        ["webgpu", "dry", "cpu"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Properties {
    pub backend: BackendKind,
    pub vendor: Rc<str>,
    pub architecture: Rc<str>,
    pub description: Rc<str>,
    pub is_software: bool,
    /// Whether the rules of WebGPU's compatibility mode apply: on such a device, and under a profile of one. It cannot
    /// be read from `features`, because older browsers have core devices that lack "core-features-and-limits".
    pub is_compatibility: bool,
    pub features: Vec<Rc<str>>,
    pub wgsl_features: Vec<Rc<str>>,
    pub subgroup_min_size: u64,
    pub subgroup_max_size: u64,
    /// The adapter's `subgroupMatrixConfigs`. Experimental, so no part of a saved profile.
    pub subgroup_matrices: Vec<MatrixShape>,
    /// Whether the browser has external textures. No feature says so, so this is no part of a saved profile either.
    pub imports_video: bool,
    pub limits: Limits,
}

/// A product of subgroup matrices that the hardware has.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MatrixShape {
    pub component_type: String,
    pub result_component_type: String,
    #[serde(rename = "M")]
    pub m: u64,
    #[serde(rename = "N")]
    pub n: u64,
    #[serde(rename = "K")]
    pub k: u64,
}

impl Properties {
    /// A dry device with WebGPU's default limits and no optional features.
    pub fn dry() -> Properties {
        Properties {
            backend: BackendKind::Dry,
            vendor: "".into(),
            architecture: "".into(),
            description: "".into(),
            is_software: false,
            is_compatibility: false,
            features: Vec::new(),
            wgsl_features: Vec::new(),
            subgroup_min_size: 4,
            subgroup_max_size: 128,
            subgroup_matrices: Vec::new(),
            imports_video: true,
            limits: Limits::default(),
        }
    }

    /// A real device, as the browser describes it.
    pub fn of_device(description: Description, subgroup_matrices: Vec<MatrixShape>) -> Result<Properties> {
        Ok(Properties {
            backend: BackendKind::WebGpu,
            subgroup_matrices,
            ..Properties::dry().with_fields(description, true)?
        })
    }

    /// Whether there is a `GPUDevice`, whose objects can be shared with the app.
    pub fn is_real(&self) -> bool {
        self.backend == BackendKind::WebGpu
    }

    /// Whether launches are only recorded, and no kernel runs.
    pub fn is_dry(&self) -> bool {
        self.backend == BackendKind::Dry
    }

    /// Without the feature `cpu` this is always false, so the compiler drops the code that it guards.
    pub fn is_cpu(&self) -> bool {
        cfg!(feature = "cpu") && self.backend == BackendKind::Cpu
    }

    /// Whether it is of a make that has much bandwidth, starts workgroups in order, and can interrupt a long submit.
    pub fn is_desktop_gpu(&self) -> bool {
        matches!(&*self.vendor, "nvidia" | "amd") && !self.is_software
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|name| &**name == feature)
    }

    /// Refuses an `enable` directive whose feature is missing. Extensions unknown here are the browser's to judge.
    pub fn check_enable(&self, extension: &str) -> Result<()> {
        let feature = match extension {
            "f16" => "shader-f16",
            "subgroups" => "subgroups",
            "subgroup_size_control" => "subgroup-size-control",
            "chromium_experimental_subgroup_matrix" => "chromium-experimental-subgroup-matrix",
            _ => return Ok(()),
        };
        if !self.has(feature) {
            fail!(Unsupported, "`enable {extension};` needs the feature \"{feature}\", which this device lacks");
        }
        Ok(())
    }

    /// Language features belong to the browser, so a dry device that lists none refuses none.
    pub fn check_requires(&self, feature: &str) -> Result<()> {
        if !self.wgsl_features.is_empty() && !self.wgsl_features.iter().any(|name| &**name == feature) {
            fail!(Unsupported, "this browser lacks the WGSL language feature \"{feature}\"");
        }
        Ok(())
    }

    /// Tells apart devices, and profiles of one device, on which a different configuration may win. Only what
    /// bears on compute counts, so that a browser update that adds a limit does not discard stored tuning.
    pub fn identity(&self) -> String {
        let mut abilities: Vec<u8> = Limit::TUNED.iter().flat_map(|&limit| self.limits[limit].to_le_bytes()).collect();
        let features = ["shader-f16", "subgroups", "chromium-experimental-subgroup-matrix"];
        abilities.extend(features.map(|feature| u8::from(self.has(feature))));
        let Properties { vendor, architecture, description, .. } = self;
        format!("{}/{vendor}/{architecture}/{description}/{:016x}", self.backend.name(), fingerprint(&abilities))
    }
}

/// As a profile, with the limits among the other fields.
impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("formatVersion", &PROFILE_VERSION)?;
        map.serialize_entry("backend", self.backend.name())?;
        map.serialize_entry("vendor", &self.vendor)?;
        map.serialize_entry("architecture", &self.architecture)?;
        map.serialize_entry("description", &self.description)?;
        map.serialize_entry("isSoftware", &self.is_software)?;
        map.serialize_entry("isCompatibility", &self.is_compatibility)?;
        map.serialize_entry("features", &self.features)?;
        map.serialize_entry("wgslFeatures", &self.wgsl_features)?;
        map.serialize_entry("subgroupMinSize", &self.subgroup_min_size)?;
        map.serialize_entry("subgroupMaxSize", &self.subgroup_max_size)?;
        self.limits.iter().try_for_each(|(name, value)| map.serialize_entry(name, &value))?;
        map.end()
    }
}
