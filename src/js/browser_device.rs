//! The device of the main build: the browser's, or a dry one.

use super::Host;
use crate::backend::Backend;
use crate::backend::dry::DryBackend;
use crate::backend::webgpu::{Bridge, WebGpuBackend};
use crate::device::{MatrixShape, Profile, Properties};
use crate::error::Result;
use serde::Deserialize;

/// What the browser says of a real device.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeviceFacts {
    description: Profile,
    subgroup_matrices: Vec<MatrixShape>,
    imports_video: bool,
}

/// With no bridge and no facts, the device is a dry one.
pub async fn connect(
    _host: &Host,
    bridge: Option<Bridge>,
    facts: Option<DeviceFacts>,
    profile: Option<&Profile>,
) -> Result<(Box<dyn Backend>, Properties)> {
    let mut properties = match facts {
        Some(DeviceFacts { description: Profile::Described(it), subgroup_matrices, imports_video }) => {
            Properties { imports_video, ..Properties::of_device(it, subgroup_matrices)? }
        }
        _ => Properties::dry(),
    };
    if let Some(profile) = profile {
        properties = properties.with_profile(profile).map_err(|error| error.within("profile"))?;
    }
    let backend: Box<dyn Backend> = match bridge {
        Some(bridge) => Box::new(WebGpuBackend::adopt(bridge, properties.has("timestamp-query")).await?),
        None => Box::new(DryBackend::new(properties.limits.clone())),
    };
    Ok((backend, properties))
}
