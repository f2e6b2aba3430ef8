//! The device of the build for "sluice-gpu/cpu", which the options of `cpu()` describe.

use super::Host;
use super::host::caught;
use crate::backend::Backend;
use crate::backend::cpu::{CpuBackend, Printer};
use crate::backend::webgpu::{Bridge, to_js};
use crate::data::Ceiling;
use crate::device::{Profile, Properties};
use crate::error::Result;
use crate::executor::{Checks, Print, Settings};
use crate::fail;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CpuOptions {
    #[serde(deserialize_with = "all_or_some")]
    checks: Checks,
    subgroup_size: Option<u64>,
    seed: u64,
    max_iterations: Option<Ceiling>,
    /// The face keeps the function, and says here whether there is one.
    on_print: bool,
    wasm: IgnoredAny,
}

impl CpuOptions {
    fn settings(&self) -> Result<Settings> {
        if let Some(width) = self.subgroup_size.filter(|width| ![4, 8, 16, 32, 64, 128].contains(width)) {
            fail!(InvalidArgument, "subgroupSize: expected 4, 8, 16, 32, 64 or 128, got {width}");
        }
        let max_iterations = self.max_iterations.map(|limit| limit.0);
        if max_iterations == Some(0) {
            fail!(InvalidArgument, "maxIterations: expected at least 1, got 0");
        }
        let (checks, seed, subgroup_size) = (self.checks, self.seed, self.subgroup_size.map(|width| width as u32));
        Ok(Settings { checks, subgroup_size, seed, max_iterations, keeps_all_prints: self.on_print })
    }
}

pub async fn connect(
    host: &Host,
    _bridge: Option<Bridge>,
    options: Option<CpuOptions>,
    profile: Option<&Profile>,
) -> Result<(Box<dyn Backend>, Properties)> {
    let settings = options.unwrap_or_default().settings()?;
    let (backend, properties) = CpuBackend::open(settings, profile, printer(host.clone()))?;
    Ok((Box::new(backend), properties))
}

/// The app's function may call back into the runtime, so it runs in a task of its own.
fn printer(host: Host) -> Printer {
    Rc::new(move |prints, verdict| {
        let host = host.clone();
        wasm_bindgen_futures::spawn_local(async move {
            verdict.settle(
                prints.iter().try_for_each(|Print { text, place }| host.print(text, to_js(place))).map_err(caught),
            );
        });
    })
}

/// `true` gives the default checks, `false` none, and an object the default with its changes.
fn all_or_some<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Checks, D::Error> {
    struct ChecksVisitor;

    impl<'de> Visitor<'de> for ChecksVisitor {
        type Value = Checks;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a boolean, or an object of booleans")
        }

        fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Checks, E> {
            Ok(if is_on { Checks::default() } else { Checks::NONE })
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Checks, A::Error> {
            Checks::deserialize(MapAccessDeserializer::new(map))
        }
    }

    deserializer.deserialize_any(ChecksVisitor)
}
