//! The WGSL that elementwise, reduce, scan and sort generate is valid by naga, in every configuration.
#![cfg(not(target_arch = "wasm32"))]

use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use sluice::backend::dry::DryBackend;
use sluice::data::{DType, Value};
use sluice::device::Properties;
use sluice::ops;
use sluice::runtime::{Options, Purpose, Runtime};
use sluice::tune::Tuner;
use std::collections::BTreeSet;
use std::rc::Rc;

struct Checker {
    tuner: Tuner,
    texts: BTreeSet<Rc<str>>,
}

impl Checker {
    fn new() -> Checker {
        let properties = Properties { features: vec!["subgroups".into()], ..Properties::dry() };
        let backend = Box::new(DryBackend::new(properties.limits.clone()));
        let runtime = Runtime::new(backend, properties, Options::default(), Rc::new(|_| {}));
        Checker { tuner: Tuner::new(runtime), texts: BTreeSet::new() }
    }

    fn buffer(&self, dtype: DType, length: u64) -> Value {
        self.tuner.runtime.allocate(dtype, length, true).unwrap().into()
    }

    /// Validates each kernel that the call launches, in each of the built-in's configurations.
    fn check(&mut self, name: &str, args: [&Value; 3]) {
        for config in 0..ops::configs(name).len().max(1) {
            self.tuner.force(name, Some(config));
            let mut call = || ops::call(&self.tuner, name, args).map(drop);
            let recording = self.tuner.runtime.record(Purpose::Rehearsal, &mut call).unwrap();
            assert!(!recording.kernels().is_empty());
            let texts = recording.kernels().iter().map(|used| &used.kernel.program.module.text);
            texts.filter(|&text| self.texts.insert(text.clone())).for_each(|text| validate(text));
        }
    }
}

fn validate(text: &str) {
    // naga has subgroups, but not their directives.
    let directives = "enable subgroups; requires subgroup_id;";
    let (text, capabilities) =
        text.strip_prefix(directives).map_or((text, Capabilities::empty()), |rest| (rest, Capabilities::SUBGROUP));
    let module = naga::front::wgsl::parse_str(text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let outcome = Validator::new(ValidationFlags::all(), capabilities)
        .subgroup_stages(ShaderStages::COMPUTE)
        .subgroup_operations(SubgroupOperationSet::all())
        .validate(&module);
    outcome.unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
}

#[test]
fn elementwise_is_valid_for_each_pair_of_dtypes() {
    let mut checker = Checker::new();
    for from in DType::ALL {
        for to in DType::ALL {
            let (x, y) = (checker.buffer(from, 5), checker.buffer(to, 5));
            let args = Value::record([("min", x), ("select", y), ("on", true.into()), ("uniform", 2.0.into())]);
            let statements = "if (on && f32(min) > uniform) { return; } select += 1;".into();
            checker.check("elementwise", [&statements, &args, &Value::Nothing]);
        }
    }
}

#[test]
fn reduce_and_scan_are_valid_for_each_dtype() {
    let mut checker = Checker::new();
    for dtype in [DType::F32, DType::I32, DType::U32] {
        let x = checker.buffer(dtype, 100_000);
        for op in ["sum", "min", "argmax"] {
            checker.check("reduce", [&x, &op.into(), &Value::Nothing]);
        }
        for out in [Value::Nothing, x.clone()] {
            checker.check("scan", [&x, &Value::record([("out", out)]), &Value::Nothing]);
        }
    }
}

#[test]
fn sort_is_valid_at_each_size_with_and_without_values() {
    let mut checker = Checker::new();
    for length in [100, 1_000_000] {
        let keys = checker.buffer(DType::F32, length);
        for values in [Value::Nothing, checker.buffer(DType::U32, length)] {
            checker.check("sort", [&keys, &Value::record([("values", values)]), &Value::Nothing]);
        }
    }
}
