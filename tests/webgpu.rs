//! The Rust API on a real device, for `wasm-pack test --headless --chrome`.
#![cfg(target_arch = "wasm32")]

use js_sys::{Function, Promise, Reflect};
use sluice::backend::webgpu::{Bridge, WebGpuBackend};
use sluice::data::{DType, HostArray, Slice, Value};
use sluice::device::Properties;
use sluice::kernel::{Argument, Generated, Grid, Kernel};
use sluice::ops;
use sluice::runtime::{Options, Runtime};
use sluice::tune::Tuner;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const SAXPY: &str = "
@group(0) @binding(0) var<uniform> a: f32;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] += a * x[id.x]; }
}";

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_else(|_| panic!("no WebGPU: nothing has `{name}`"))
}

async fn call(object: &JsValue, method: &str) -> JsValue {
    let promise = Function::from(field(object, method)).call0(object).unwrap();
    JsFuture::from(Promise::from(promise)).await.unwrap()
}

#[wasm_bindgen(module = "/src/backend/webgpu/interop.js")]
extern "C" {
    #[wasm_bindgen(js_name = Bridge)]
    type JsBridge;

    #[wasm_bindgen(constructor, js_class = Bridge)]
    fn new(device: &JsValue, on_throw: &Function) -> JsBridge;
}

fn saxpy_kernel(runtime: &Runtime) -> Kernel {
    runtime.generated_kernel("saxpy", || Ok(Generated { text: SAXPY.into(), ..Default::default() })).unwrap()
}

struct Gpu(Runtime);

impl Gpu {
    /// On a device with WebGPU's default limits, and with the pipeline compiled, so that launches share a batch.
    async fn open() -> Gpu {
        let adapter = call(&field(&field(&js_sys::global(), "navigator"), "gpu"), "requestAdapter").await;
        let backend = WebGpuBackend::adopt(
            JsBridge::new(&call(&adapter, "requestDevice").await, &Function::new_no_args(""))
                .unchecked_into::<Bridge>(),
            false,
        )
        .await
        .unwrap();
        let properties = Properties { is_dry: false, ..Properties::dry() };
        let options = Options::default();
        let runtime = Runtime::new(Box::new(backend), properties, options, Rc::new(|_| {}));
        let saxpy = saxpy_kernel(&runtime);
        runtime.compile(&[], &[(saxpy, Default::default())]).unwrap().await.unwrap();
        Gpu(runtime)
    }

    fn upload(&self, numbers: &[f64]) -> Slice {
        self.0.upload(&HostArray::of_numbers(DType::F32, numbers)).unwrap()
    }

    fn saxpy(&self, a: f64, x: Slice, y: Slice) {
        let kernel = saxpy_kernel(&self.0);
        let arguments = [Argument::Plain(&Value::Number(a)), Argument::Buffer(x), Argument::Buffer(y)];
        self.0.launch(&kernel, &arguments, Grid::Threads([y.length, 1, 1])).unwrap();
    }

    async fn read(&self, from: Slice) -> Vec<f64> {
        let into = HostArray::of_numbers(DType::F32, &vec![f64::NAN; from.length as usize]);
        self.0.read(&from, &into).unwrap().await.unwrap();
        into.numbers().unwrap()
    }

    fn submits(&self) -> u64 {
        self.0.stats().submits
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.0.dispose();
    }
}

#[wasm_bindgen_test]
async fn saxpy_gives_the_right_numbers() {
    let gpu = Gpu::open().await;
    let ramp: Vec<f64> = (0..1000).map(f64::from).collect();
    let y = gpu.upload(&[1.0; 1000]);
    gpu.saxpy(2.0, gpu.upload(&ramp), y);
    assert_eq!(gpu.read(y).await, ramp.iter().map(|x| 2.0 * x + 1.0).collect::<Vec<_>>());
}

#[wasm_bindgen_test]
async fn an_upload_does_not_overwrite_the_disposed_input_of_a_waiting_launch() {
    let gpu = Gpu::open().await;
    let (x, y) = (gpu.upload(&[1.0; 64]), gpu.upload(&[0.0; 64]));
    gpu.saxpy(1.0, x, y);
    gpu.0.dispose_handle(x.handle);
    let next = gpu.upload(&[100.0; 64]);
    assert_eq!(gpu.submits(), 0);
    assert_eq!(gpu.read(y).await, [1.0; 64]);
    assert_eq!(gpu.read(next).await, [100.0; 64]);
}

#[wasm_bindgen_test]
async fn a_write_between_two_launches_reaches_only_the_second() {
    let gpu = Gpu::open().await;
    // The short write is staged, and the long one submits first.
    for length in [64, 10_000] {
        let (x, y) = (gpu.upload(&vec![1.0; length]), gpu.upload(&vec![0.0; length]));
        gpu.saxpy(1.0, x, y);
        gpu.0.write(&x, 0, &HostArray::of_numbers(DType::F32, &vec![10.0; length])).unwrap();
        gpu.saxpy(2.0, x, y);
        assert_eq!(gpu.read(y).await, vec![21.0; length]);
    }
}

#[wasm_bindgen_test]
async fn a_small_gemm_matches_the_reference() {
    let gpu = Gpu::open().await;
    let (m, n, k) = (17, 35, 21);
    // Small integers keep every sum exact.
    let mut random = fastrand::Rng::with_seed(1);
    let [a, b] = [m * k, k * n].map(|length| (0..length).map(|_| f64::from(random.i8(-8..8))).collect::<Vec<_>>());
    let options = ops::gemm::Options { m: m as u64, n: n as u64, k: k as u64, ..Default::default() };
    let call = ops::gemm::Gemm { a: gpu.upload(&a), b: gpu.upload(&b), options };
    let c = ops::run(&Tuner::new(gpu.0.clone()), call).unwrap()[0];
    let expected = (0..m * n).map(|at| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum());
    assert_eq!(gpu.read(c).await, expected.collect::<Vec<f64>>());
}
