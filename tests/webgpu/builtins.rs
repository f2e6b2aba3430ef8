//! Each built-in against plain Rust. The browser suites in JS try many more shapes, and every configuration.

use crate::gpu::{Gpu, ramp, small_integers};
use sluice::data::{DType, Slice};
use sluice::ops::elementwise::Elementwise;
use sluice::ops::gemm::{self, Gemm, PerAxis};
use sluice::ops::reduce::{self, Operation, Reduce};
use sluice::ops::scan::{self, Scan};
use sluice::ops::snippet::{Arguments, Given, Numbers};
use sluice::ops::sort::{self, Sort};
use sluice::ops::{self, Builtin, Results};
use sluice::tune::Tuner;
use wasm_bindgen_test::wasm_bindgen_test;

fn run(gpu: &Gpu, builtin: impl Builtin) -> Results {
    ops::run(&Tuner::new(gpu.runtime.clone()), builtin).unwrap()
}

/// A view of `numbers` that begins at element `start` of its buffer, with a large value on both sides.
fn upload_at(gpu: &Gpu, start: usize, numbers: &[f64]) -> Slice {
    let whole = gpu.upload(&[&vec![1e6; start][..], numbers, &[1e6]].concat());
    whole.view(start as u64, Some(numbers.len() as u64)).unwrap()
}

const M: usize = 17;
const N: usize = 35;
const K: usize = 21;

fn shape() -> gemm::Options<'static> {
    gemm::Options { m: M as u64, n: N as u64, k: K as u64, ..Default::default() }
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    (0..M * N).map(|at| (0..K).map(|i| a[at / N * K + i] * b[i * N + at % N]).sum()).collect()
}

fn transposed(matrix: &[f64], columns: usize) -> Vec<f64> {
    (0..columns).flat_map(|column| matrix[column..].iter().step_by(columns).copied()).collect()
}

#[wasm_bindgen_test]
async fn gemm_multiplies_plain_and_transposed_matrices() {
    let gpu = Gpu::open().await;
    let (a, b) = (small_integers(M * K, 1), small_integers(K * N, 2));
    for (transpose_a, transpose_b) in [(false, false), (true, true)] {
        let call = Gemm {
            a: gpu.upload(&if transpose_a { transposed(&a, K) } else { a.clone() }),
            b: gpu.upload(&if transpose_b { transposed(&b, N) } else { b.clone() }),
            options: gemm::Options { transpose_a, transpose_b, ..shape() },
        };
        assert_eq!(gpu.read(run(&gpu, call)[0]).await, product(&a, &b), "transposed: {transpose_a}");
    }
}

#[wasm_bindgen_test]
async fn a_batched_gemm_broadcasts_the_matrix_whose_stride_is_zero() {
    let gpu = Gpu::open().await;
    let (a, b) = (small_integers(3 * M * K, 1), small_integers(K * N, 2));
    let options = gemm::Options { batch: Some(PerAxis::One(3)), stride_b: Some(PerAxis::One(0)), ..shape() };
    let c = run(&gpu, Gemm { a: gpu.upload(&a), b: gpu.upload(&b), options })[0];
    assert_eq!(gpu.read(c).await, a.chunks(M * K).flat_map(|a| product(a, &b)).collect::<Vec<_>>());
}

#[wasm_bindgen_test]
async fn gemm_accumulates_on_views_at_odd_offsets_without_copying_them() {
    let gpu = Gpu::open().await;
    let (a, b, mut c) = (small_integers(M * K, 1), small_integers(K * N, 2), small_integers(M * N + 10, 3));
    let whole = gpu.upload(&c);
    let view = whole.view(5, Some((M * N) as u64)).unwrap();
    let options = gemm::Options { alpha: Some(2.0), beta: Some(-3.0), c: Some(view), ..shape() };
    run(&gpu, Gemm { a: upload_at(&gpu, 1, &a), b: upload_at(&gpu, 67, &b), options });
    c[5..].iter_mut().zip(product(&a, &b)).for_each(|(c, product)| *c = 2.0 * product - 3.0 * *c);
    assert_eq!(gpu.read(whole).await, c);
    assert_eq!(gpu.runtime.stats().view_copies, 0);
}

#[wasm_bindgen_test]
async fn reduce_sums_a_long_buffer_and_finds_the_first_maximum_of_each_segment() {
    let gpu = Gpu::open().await;
    let numbers = small_integers(20_000, 1);
    let x = upload_at(&gpu, 3, &numbers);
    let sum = run(&gpu, Reduce { x, op: Operation::Sum, options: Default::default() })[0];
    assert_eq!(gpu.read(sum).await, [numbers.iter().sum::<f64>()]);

    let places = run(
        &gpu,
        Reduce { x, op: Operation::Argmax, options: reduce::Options { segment: Some(500), ..Default::default() } },
    )[0];
    let first_maximum = |segment: &[f64]| {
        let maximum = segment.iter().copied().fold(f64::MIN, f64::max);
        segment.iter().position(|&x| x == maximum).unwrap() as f64
    };
    assert_eq!(gpu.read(places).await, numbers.chunks(500).map(first_maximum).collect::<Vec<_>>());
}

#[wasm_bindgen_test]
async fn scan_gives_running_totals_in_a_new_buffer_and_in_place() {
    let gpu = Gpu::open().await;
    let numbers = small_integers(20_000, 1);
    let mut totals = vec![0.0];
    for (at, number) in numbers.iter().enumerate() {
        totals.push(totals[at] + number);
    }
    let x = gpu.upload_as(DType::I32, &numbers);
    let inclusive = run(&gpu, Scan { x, options: Default::default() })[0];
    run(&gpu, Scan { x, options: scan::Options { exclusive: true, out: Some(x), ..Default::default() } });
    assert_eq!(gpu.read(inclusive).await, totals[1..]);
    assert_eq!(gpu.read(x).await, totals[..numbers.len()]);
}

#[wasm_bindgen_test]
async fn sort_moves_values_with_their_keys_and_keeps_ties_in_order() {
    let gpu = Gpu::open().await;
    let (numbers, mut places) = (small_integers(5000, 1), ramp(5000));
    let (keys, values) = (gpu.upload(&numbers), gpu.upload_as(DType::U32, &places));
    run(&gpu, Sort { keys, options: sort::Options { values: Some(values), ..Default::default() } });
    places.sort_by(|&a, &b| numbers[a as usize].total_cmp(&numbers[b as usize]));
    assert_eq!(gpu.read(keys).await, places.iter().map(|&place| numbers[place as usize]).collect::<Vec<_>>());
    assert_eq!(gpu.read(values).await, places);
}

#[wasm_bindgen_test]
async fn elementwise_runs_its_statements_for_each_index() {
    let gpu = Gpu::open().await;
    let (x, y) = (small_integers(1001, 1), small_integers(1001, 2));
    let out = gpu.upload(&y);
    let args = Arguments(smallvec::smallvec![
        ("a", Given::Numbers(Numbers::scalar(DType::F32, 0.5_f32.to_bits()))),
        ("x", Given::Elements(upload_at(&gpu, 1, &x))),
        ("y", Given::Elements(out)),
    ]);
    let statements = "if (x > 0.0) { y = a * x + f32(i); }";
    run(&gpu, Elementwise { statements, args, options: Default::default() });
    let expected = (0..x.len()).map(|i| if x[i] > 0.0 { 0.5 * x[i] + i as f64 } else { y[i] });
    assert_eq!(gpu.read(out).await, expected.collect::<Vec<_>>());
}
