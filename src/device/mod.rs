//! What a device can do, and profiles that make it act as another.

mod limits;
mod profile;

pub use limits::{Limit, Limits};

use crate::cache::fingerprint;
use crate::collect::Collect;
use crate::data::Value;
use crate::error::Result;
use crate::fail;
use std::rc::Rc;

/// The version of the format that `to_value` writes and `with_profile` reads.
pub const PROFILE_VERSION: u64 = 1;

#[derive(Clone, Debug)]
pub struct Properties {
    pub is_dry: bool,
    pub vendor: Rc<str>,
    pub architecture: Rc<str>,
    pub description: Rc<str>,
    pub is_software: bool,
    pub features: Vec<Rc<str>>,
    pub wgsl_features: Vec<Rc<str>>,
    pub subgroup_min_size: u64,
    pub subgroup_max_size: u64,
    /// The adapter's `subgroupMatrixConfigs`. Experimental, so no part of a saved profile.
    pub subgroup_matrices: Vec<Value>,
    pub limits: Limits,
}

impl Properties {
    /// A dry device with WebGPU's default limits and no optional features.
    pub fn dry() -> Properties {
        Properties {
            is_dry: true,
            vendor: "".into(),
            architecture: "".into(),
            description: "".into(),
            is_software: false,
            features: Vec::new(),
            wgsl_features: Vec::new(),
            subgroup_min_size: 4,
            subgroup_max_size: 128,
            subgroup_matrices: Vec::new(),
            limits: Limits::default(),
        }
    }

    /// A real device, from a record in the shape that `to_value` writes, and its subgroup matrix shapes.
    pub fn of_device(description: &Value, subgroup_matrices: &Value) -> Result<Properties> {
        let described = Properties::dry().with_fields(description, true)?;
        Ok(Properties { is_dry: false, subgroup_matrices: subgroup_matrices.list()?.to_vec(), ..described })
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
        let mut abilities: Vec<u8> =
            Limit::TUNED.iter().flat_map(|&limit| self.limits[limit].to_le_bytes()).collect_vec();
        let features = ["shader-f16", "subgroups", "chromium-experimental-subgroup-matrix"];
        abilities.extend(features.map(|feature| u8::from(self.has(feature))));
        let Properties { vendor, architecture, description, .. } = self;
        format!("{}/{vendor}/{architecture}/{description}/{:016x}", self.backend(), fingerprint(&abilities))
    }

    fn backend(&self) -> &'static str {
        if self.is_dry { "dry" } else { "webgpu" }
    }

    pub fn to_value(&self) -> Value {
        let fields = [
            ("formatVersion", PROFILE_VERSION.into()),
            ("backend", self.backend().into()),
            ("vendor", Value::Text(self.vendor.clone())),
            ("architecture", Value::Text(self.architecture.clone())),
            ("description", Value::Text(self.description.clone())),
            ("isSoftware", self.is_software.into()),
            ("features", Value::texts(&self.features)),
            ("wgslFeatures", Value::texts(&self.wgsl_features)),
            ("subgroupMinSize", self.subgroup_min_size.into()),
            ("subgroupMaxSize", self.subgroup_max_size.into()),
        ];
        let limits = self.limits.iter().map(|(name, value)| (name, value.into()));
        Value::Record(fields.into_iter().chain(limits).map(|(name, value)| (name.into(), value)).collect_vec())
    }
}
