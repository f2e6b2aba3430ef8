//! Reading a profile: "webgpu-default", or fields of a saved `properties.toJSON()`.

use super::{Limits, PROFILE_VERSION, Properties};
use crate::collect::Collect;
use crate::data::Value;
use crate::error::Result;
use crate::fail;
use std::rc::Rc;

const MAX_ALIGNMENT: u64 = 4096;
/// 4 TiB. A fill takes commands in proportion to its size, even on a dry device.
const MAX_LIMIT: u64 = 1 << 42;

impl Properties {
    /// A dry device becomes the profile. A real one stays itself, with no more ability than the profile has.
    pub fn with_profile(self, profile: &Value) -> Result<Properties> {
        let wanted = match profile {
            Value::Nothing => return Ok(self),
            Value::Text(name) if &**name == "webgpu-default" => {
                Properties { features: Vec::new(), limits: Limits::default(), ..self.clone() }
            }
            Value::Record(_) => self.clone().with_fields(profile, !profile.get("formatVersion").is_nothing())?,
            _ => return Err(profile.mismatch("\"webgpu-default\" or an object of device properties")),
        };
        if self.is_dry {
            return Ok(wanted);
        }
        let common =
            |ours: Vec<Rc<str>>, theirs: &[Rc<str>]| ours.into_iter().filter(|n| theirs.contains(n)).collect_vec();
        Ok(Properties {
            features: common(self.features, &wanted.features),
            wgsl_features: common(self.wgsl_features, &wanted.wgsl_features),
            limits: self.limits.weakened_to(&wanted.limits),
            ..self
        })
    }

    /// What a browser wrote may hold fields that are new to us. In a profile written by hand they are typos.
    pub(super) fn with_fields(mut self, record: &Value, allow_new_limits: bool) -> Result<Properties> {
        for (name, value) in record.fields()?.iter().filter(|(_, value)| !value.is_nothing()) {
            self.set(name, value, allow_new_limits).map_err(|error| error.within(format_args!("{name}")))?;
        }
        Ok(self)
    }

    fn set(&mut self, name: &str, value: &Value, allow_new_limits: bool) -> Result<()> {
        let names = || value.list()?.iter().map(|item| item.text().map(Rc::from)).try_collect_vec();
        match name {
            "formatVersion" if value.count()? > PROFILE_VERSION => {
                fail!(Unsupported, "this profile has version {value}; update sluice-gpu to read it")
            }
            "formatVersion" | "backend" => {}
            "vendor" => self.vendor = value.text()?.into(),
            "architecture" => self.architecture = value.text()?.into(),
            "description" => self.description = value.text()?.into(),
            "isSoftware" => self.is_software = value.flag()?,
            "features" => self.features = names()?,
            "wgslFeatures" => self.wgsl_features = names()?,
            "subgroupMinSize" => self.subgroup_min_size = value.count()?,
            "subgroupMaxSize" => self.subgroup_max_size = value.count()?,
            _ if self.limits.named(name).is_some() || (allow_new_limits && value.count().is_ok()) => {
                let limit = value.ceiling()?.min(MAX_LIMIT);
                if name.ends_with("Alignment") && !(limit.is_power_of_two() && (4..=MAX_ALIGNMENT).contains(&limit)) {
                    return Err(value.mismatch("a power of two from 4 to 4096"));
                }
                if name == "maxComputeWorkgroupsPerDimension" && limit == 0 {
                    return Err(value.mismatch("at least 1"));
                }
                self.limits.set(name, limit);
            }
            _ if allow_new_limits => {}
            _ => fail!(InvalidArgument, "no device property has this name"),
        }
        Ok(())
    }
}
