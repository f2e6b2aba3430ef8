//! The WGSL that GEMM gives the device is valid by naga, in every configuration but those on subgroup matrices, which
//! only Chromium knows. The CPU backend's tests have naga read the kernels for other dtypes and for quantized weights.
#![cfg(not(target_arch = "wasm32"))]

#[expect(dead_code, reason = "only the shaders are looked at here")]
#[path = "runtime/device.rs"]
mod device;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use sluice::data::DType;
use sluice::device::{Description, Profile, Properties};
use sluice::ops;
use sluice::ops::gemm::{self, Gemm};
use sluice::runtime::{Options, Runtime};
use sluice::tune::Tuner;
use std::rc::Rc;

/// Long enough to be split.
const K: u64 = 1024;

fn validate(text: &str) {
    let module = naga::front::wgsl::parse_str(text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    outcome.unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
}

fn check(dtype: DType) {
    let limits = [
        ("maxComputeWorkgroupStorageSize", 49152),
        ("maxComputeInvocationsPerWorkgroup", 1024),
        ("maxComputeWorkgroupSizeX", 1024),
    ];
    let limits = limits.into_iter().map(|(name, most)| (name.into(), Some(most))).collect();
    let roomy = Profile::Described(Description { limits, ..Default::default() });
    let (probe, properties) = (Rc::<device::Probe>::default(), Properties::dry().with_profile(&roomy).unwrap());
    let (backend, options) = (probe.device(&properties.limits), Options::default());
    let tuner = Tuner::new(Runtime::new(backend, properties, options, Rc::new(|_| {})));
    let input = tuner.runtime.allocate(dtype, 8 * K, true).unwrap();
    let configs = ops::configs("gemm");
    let takes_floats = |config: &str| config.contains("\"tiled\"") || config.contains("\"vector\"");
    for (place, config) in configs.iter().enumerate().filter(|(_, config)| takes_floats(config)) {
        tuner.force("gemm", Some(place));
        // The vector family has one text for a tall result and another for a wide one.
        for (m, n) in [(8, 4), (4, 8)] {
            for (transpose_a, transpose_b) in [(false, false), (false, true), (true, false), (true, true)] {
                let options =
                    gemm::Options { m, n, k: K, transpose_a, transpose_b, dtype: Some(dtype), ..Default::default() };
                let called = ops::run(&tuner, Gemm { a: input, b: input, options });
                called.unwrap_or_else(|error| panic!("{config}: {error}"));
            }
        }
    }
    let shaders = probe.shaders.take();
    assert!(shaders.len() > configs.len(), "only {} shaders: the configurations were not forced", shaders.len());
    shaders.iter().for_each(|text| validate(text));
}

#[test]
fn every_configuration_is_valid_for_f32_in_each_transposition() {
    check(DType::F32);
}

#[test]
fn every_configuration_is_valid_for_f16_in_each_transposition() {
    check(DType::F16);
}
