//! Real kernels, run natively on the CPU backend. The suites in JS hold it against a GPU, and plant many more bugs.

#![cfg(not(target_arch = "wasm32"))]

#[path = "common/cpu.rs"]
mod cpu;

use cpu::{Cpu, finish};
use sluice::data::{DType, HostArray, Slice};
use sluice::error::{Code, Result};
use sluice::executor::Settings;
use sluice::kernel::{Argument, Grid};
use sluice::kernel_fault::FaultKind;
use sluice::ops::gemm::{self, Gemm};
use sluice::ops::sort::Sort;
use sluice::tune::Tuner;

const REVERSE: &str = "
@group(0) @binding(0) var<storage, read_write> x: array<u32>;
var<workgroup> tile: array<u32, 64>;

@compute @workgroup_size(64)
fn reverse(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  tile[local] = x[id.x];
  workgroupBarrier();
  x[id.x] = tile[63 - local];
}";

impl Cpu {
    fn upload(&self, dtype: DType, numbers: impl IntoIterator<Item = f64>) -> Slice {
        self.runtime.upload(&HostArray::of_numbers(dtype, &Vec::from_iter(numbers))).unwrap()
    }

    fn read(&self, from: Slice) -> Result<Vec<f64>> {
        finish(self.runtime.read_numbers(&from)?)
    }

    /// Runs the kernel on a buffer that counts from 0 up to `length`, with a thread for each element.
    fn run(&self, text: &str, length: u32) -> Result<Vec<f64>> {
        let kernel = self.runtime.kernel(&self.runtime.module(text)?, &Default::default())?;
        let x = self.upload(DType::U32, (0..length).map(f64::from));
        self.runtime.launch(&kernel, &[Argument::Buffer(x)], Grid::Threads([length.into(), 1, 1]))?;
        self.read(x)
    }
}

fn with_seed(seed: u64) -> Cpu {
    Cpu::open(Settings { seed, ..Settings::default() })
}

#[test]
fn a_kernel_with_a_barrier_is_right_in_every_order() {
    let expected: Vec<f64> = (0..256).map(|at| f64::from(at ^ 63)).collect();
    for seed in 0..4 {
        assert_eq!(with_seed(seed).run(REVERSE, 256).unwrap(), expected);
    }
}

#[test]
fn a_missing_barrier_is_a_race_between_its_two_lines_in_every_order() {
    for seed in 0..4 {
        let error = with_seed(seed).run(&REVERSE.replace("workgroupBarrier();", ""), 256).unwrap_err();
        let [fault] = error.faults() else { panic!("{error}") };
        assert_eq!((fault.kind, fault.line, fault.other.as_ref().unwrap().line), (FaultKind::Race, 9, 7));
    }
}

#[test]
fn a_missing_guard_names_the_variable_the_index_and_the_thread() {
    let error = with_seed(0).run(REVERSE, 100).unwrap_err();
    let fault = &error.faults()[0];
    assert_eq!((fault.kind, fault.line, fault.column, fault.thread), (FaultKind::OutOfBounds, 7, 17, [100, 0, 0]));
    assert_eq!((fault.variable.as_deref(), fault.index, fault.length), (Some("x"), Some(100), Some(100)));
    assert!(error.message().contains("tile[local] = x[id.x];"), "{error}");
}

#[test]
fn prints_come_in_the_order_of_their_threads() {
    let cpu = with_seed(3);
    let text = REVERSE
        .replace("workgroupBarrier();", "workgroupBarrier(); if local < 2 { // @print(\"has\", tile[local + 5])\n }");
    cpu.run(&text, 64).unwrap();
    assert_eq!(*cpu.printed.borrow(), ["has 5", "has 6"]);
}

#[test]
fn nesting_past_the_limit_is_refused_and_the_runtime_works_on() {
    let cpu = with_seed(0);
    let text = REVERSE.replace("63 - local", &format!("63 - local{}", " + 0".repeat(10_000)));
    assert_eq!(cpu.run(&text, 64).unwrap_err().code(), Code::Limit);
    assert_eq!(cpu.run(REVERSE, 64).unwrap()[0], 63.0);
}

/// The text is edited to work around naga's faults with zero values, which must not break what is near one.
#[test]
fn a_vector_may_be_made_of_comparisons_and_calls_that_take_zero_values() {
    let cpu = with_seed(0);
    for (expression, expected) in [
        ("vec3(v > vec2f(), true).x", [0.0, 1.0]),
        ("vec3((v <= vec2<f32>()), true).x", [1.0, 0.0]),
        ("vec3(any(v > ZERO), no).x", [0.0, 1.0]),
        ("vec3(is_small(vec2f()), false).y", [1.0, 1.0]),
        ("vec3(select(no, !no, v > vec2f()), false).x", [0.0, 1.0]),
        ("vec3(vec2f(), f32(bool(id.x))).z", [0.0, 1.0]),
        ("select(vec3(false), vec3(vec2(0.0, 2) > vec2f(), false), true).y", [1.0, 1.0]),
        ("vec4(vec2<bool>(), 1 < 2, false).z", [1.0, 1.0]),
        ("vec3(!no, OFF).x", [1.0, 1.0]),
        ("vec3(NONE, true).z", [1.0, 1.0]),
        ("select(vec3(true), vec3(NONE, OFF), true).y", [0.0, 0.0]),
        ("vec3(select(v, v + 5, OFF), 1).x", [0.0, 1.0]),
        ("vec4(vec2<f32>(), f32(f32()), 3).w", [3.0, 3.0]),
        ("select(vec3f(), vec3(vec2(1, 2), f32(f32())), true).y", [2.0, 2.0]),
        ("vec3(array<vec2f, 2>()[1], 3).z + vec3((ZERO), 4).z + vec3(ZEROS[1], 5).z", [12.0, 12.0]),
    ] {
        let text = format!(
            "const ZERO = vec2f(); const ZEROS = array(ZERO, ZERO); const OFF = bool(); const NONE = vec2<bool>();
            fn is_small(a: vec2f) -> vec2<bool> {{ return a < vec2(1); }}
            @group(0) @binding(0) var<storage, read_write> x: array<u32>;
            @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {{
              let v = vec2f(id.xy);
              let no = vec2(id.y > 0);
              x[id.x] = u32({expression});
            }}"
        );
        assert_eq!(cpu.run(&text, 2).map_err(|error| error.to_string()), Ok(expected.into()), "{expression}");
    }
}

#[test]
fn built_ins_match_plain_rust() {
    let (cpu, mut random) = (with_seed(1), fastrand::Rng::with_seed(1));
    let tuner = Tuner::new(cpu.runtime.clone());
    let mut numbers: Vec<f64> = (0..600).map(|_| random.i8(..).into()).collect();

    let (m, n, k) = (10, 20, 15);
    let (a, b) = (&numbers[..m * k], &numbers[m * k..][..k * n]);
    let expected: Vec<f64> = (0..m * n).map(|at| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum()).collect();
    let options = gemm::Options { m: m as u64, n: n as u64, k: k as u64, ..Default::default() };
    let [a, b] = [a, b].map(|matrix| cpu.upload(DType::F32, matrix.iter().copied()));
    assert_eq!(cpu.read(sluice::ops::run(&tuner, Gemm { a, b, options }).unwrap()[0]).unwrap(), expected);

    let keys = cpu.upload(DType::I32, numbers.iter().copied());
    sluice::ops::run(&tuner, Sort { keys, options: Default::default() }).unwrap();
    numbers.sort_by(f64::total_cmp);
    assert_eq!(cpu.read(keys).unwrap(), numbers);
}
