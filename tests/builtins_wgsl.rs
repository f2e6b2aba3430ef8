//! The WGSL that elementwise, reduce, scan, sort and GEMM generate is valid by naga, in every configuration but those
//! on subgroup matrices, which only Chromium knows. The CPU backend's tests have naga read all the other kernels.
#![cfg(not(target_arch = "wasm32"))]

use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use sluice::backend::dry::DryBackend;
use sluice::data::{DType, Slice};
use sluice::device::{Description, Profile, Properties};
use sluice::ops::elementwise::Elementwise;
use sluice::ops::gemm::{self, Gemm};
use sluice::ops::reduce::{Operation, Reduce};
use sluice::ops::scan::{self, Scan};
use sluice::ops::snippet::{Arguments, Given, Numbers};
use sluice::ops::sort::{self, Sort};
use sluice::ops::{self, Builtin};
use sluice::runtime::{Options, Purpose, Runtime};
use sluice::tune::Tuner;
use sluice::wgsl::{is_identifier, is_word_char};
use std::collections::BTreeSet;
use std::rc::Rc;

const NUMBER: Given = Given::Numbers(Numbers::scalar(DType::F32, 0));

struct Checker {
    tuner: Tuner,
    texts: BTreeSet<Rc<str>>,
}

impl Checker {
    fn new() -> Checker {
        Checker::on(Properties::dry())
    }

    /// On a device with a desktop GPU's limits, which the largest configurations need.
    fn roomy() -> Checker {
        let limits = [
            ("maxComputeWorkgroupStorageSize", 48 << 10),
            ("maxComputeInvocationsPerWorkgroup", 1024),
            ("maxComputeWorkgroupSizeX", 1024),
        ];
        let limits = limits.map(|(name, limit)| (name.into(), Some(limit))).into();
        let roomy = Profile::Described(Description { limits, ..Default::default() });
        Checker::on(Properties::dry().with_profile(&roomy).unwrap())
    }

    fn on(device: Properties) -> Checker {
        let properties = Properties { features: vec!["subgroups".into()], ..device };
        let backend = Box::new(DryBackend::new(properties.limits.clone()));
        let runtime = Runtime::new(backend, properties, Options::default(), Rc::new(|_| {}));
        Checker { tuner: Tuner::new(runtime), texts: BTreeSet::new() }
    }

    fn buffer(&self, dtype: DType, length: u64) -> Slice {
        self.tuner.runtime.allocate(dtype, length, true).unwrap()
    }

    /// Validates each kernel that the call launches, in each of the built-in's configurations.
    fn check<B: Builtin>(&mut self, builtin: impl Fn() -> B) {
        self.check_configs(0..B::configs().len().max(1), builtin);
    }

    fn check_configs<B: Builtin>(&mut self, configs: impl Iterator<Item = usize>, builtin: impl Fn() -> B) {
        for config in configs {
            self.tuner.force(B::NAME, Some(config));
            let mut call = || ops::run(&self.tuner, builtin()).map(drop);
            let recording = match self.tuner.runtime.record(Purpose::Rehearsal, &mut call) {
                // It needs more than the default limits, and has a test of its own.
                Err(error) if error.to_string().contains("OneSweep's") => continue,
                outcome => outcome.unwrap(),
            };
            assert!(!recording.kernels().is_empty());
            let texts = recording.kernels().iter().map(|used| &used.kernel.program.module.text);
            texts.filter(|&text| self.texts.insert(text.clone())).for_each(|text| validate(text));
        }
    }
}

fn elementwise<'a>(statements: &'a str, args: &[(&'a str, Given)]) -> Elementwise<'a> {
    Elementwise { statements, args: Arguments(args.into()), options: Default::default() }
}

fn validate(text: &str) {
    // naga has subgroups, but not their directives.
    let directives = "enable subgroups;\nrequires subgroup_id;";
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
            let (x, y) = (Given::Elements(checker.buffer(from, 5)), Given::Elements(checker.buffer(to, 5)));
            let args = [("x", x), ("y", y), ("on", Given::Bool(true)), ("a", NUMBER)];
            checker.check(|| elementwise("if (on && f32(x) > a) { return; } y += 1;", &args));
        }
    }
}

#[test]
fn an_argument_of_elementwise_may_have_any_name_that_its_kernel_uses() {
    let mut checker = Checker::new();
    let [x, y, z] = [DType::F16, DType::I8, DType::F32].map(|dtype| Given::Elements(checker.buffer(dtype, 4)));
    let mut args = vec![("x_", x), ("y_", y), ("z_", z), ("on_", Given::Bool(true)), ("a_", NUMBER)];
    let first = "if on_ { x_ = z_; y_++; z_ = a_; }";
    checker.check(|| elementwise(first, &args));

    let kernel = checker.texts.first().unwrap().clone();
    let is_free = |word: &&str| is_identifier(word) && *word != "i" && !word.ends_with('_');
    let words: BTreeSet<&str> = kernel.split(|c| !is_word_char(c)).filter(is_free).collect();
    assert!(words.contains("select") && words.contains("sluice_main"));
    args.extend(words.iter().map(|&word| (word, NUMBER)));
    let statements = words.iter().fold(first.to_string(), |text, word| format!("{text} z_ += {word};"));
    checker.check(|| elementwise(&statements, &args));
}

#[test]
fn reduce_and_scan_are_valid_for_each_dtype() {
    let mut checker = Checker::new();
    for dtype in [DType::F32, DType::I32, DType::U32] {
        let x = checker.buffer(dtype, 100_000);
        for op in [Operation::Sum, Operation::Min, Operation::Argmax] {
            checker.check(|| Reduce { x, op, options: Default::default() });
        }
        for out in [None, Some(x)] {
            checker.check(|| Scan { x, options: scan::Options { out, ..Default::default() } });
        }
    }
}

#[test]
fn the_primitives_are_valid_with_the_128_threads_of_compatibility_mode() {
    let mut checker = Checker::on(Properties::dry().with_profile(&Profile::WebGpuCompatibility).unwrap());
    for length in [100, 1_000_000] {
        let x = checker.buffer(DType::F32, length);
        checker.check(|| elementwise("x += 1;", &[("x", Given::Elements(x))]));
        checker.check(|| Reduce { x, op: Operation::Max, options: Default::default() });
        checker.check(|| Scan { x, options: Default::default() });
        checker.check(|| Sort { keys: x, options: Default::default() });
    }
}

#[test]
fn sort_is_valid_at_each_size_with_and_without_values() {
    let mut checker = Checker::new();
    for length in [100, 1_000_000] {
        let keys = checker.buffer(DType::F32, length);
        for values in [None, Some(checker.buffer(DType::U32, length))] {
            checker.check(|| Sort { keys, options: sort::Options { values, ..Default::default() } });
        }
    }
}

#[test]
fn one_sweep_is_valid() {
    let mut checker = Checker::roomy();
    let keys = checker.buffer(DType::F32, 10_000);
    for values in [None, Some(checker.buffer(DType::U32, 10_000))] {
        checker.check(|| Sort { keys, options: sort::Options { values, ..Default::default() } });
    }
    assert_eq!(checker.texts.iter().filter(|text| text.contains("fn sweep_tile")).count(), 4);
}

fn check_gemm(dtype: DType) {
    // It is long enough to be split.
    let k = 1024;
    let mut checker = Checker::roomy();
    let (input, configs) = (checker.buffer(dtype, 8 * k), Gemm::configs());
    let takes_floats = |&place: &usize| configs[place].contains("\"tiled\"") || configs[place].contains("\"vector\"");
    // The vector family has one text for a tall result and another for a wide one.
    for (m, n) in [(8, 4), (4, 8)] {
        for (transpose_a, transpose_b) in [(false, false), (false, true), (true, false), (true, true)] {
            let options =
                || gemm::Options { m, n, k, transpose_a, transpose_b, dtype: Some(dtype), ..Default::default() };
            checker.check_configs((0..configs.len()).filter(takes_floats), || Gemm {
                a: input,
                b: input,
                options: options(),
            });
        }
    }
    assert!(checker.texts.len() > configs.len(), "the configurations were not forced");
}

#[test]
fn gemm_is_valid_for_f32_in_each_transposition() {
    check_gemm(DType::F32);
}

#[test]
fn gemm_is_valid_for_f16_in_each_transposition() {
    check_gemm(DType::F16);
}
