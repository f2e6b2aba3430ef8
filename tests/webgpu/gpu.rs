//! A runtime on a real device, and data for it.

use sluice::backend::webgpu::WebGpuBackend;
use sluice::data::{DType, HostArray, Slice, Value};
use sluice::device::{BackendKind, Properties};
use sluice::error::Result;
use sluice::kernel::{Argument, Grid, Kernel};
use sluice::runtime::{Options, Runtime};
use std::rc::Rc;

const SAXPY: &str = "
@group(0) @binding(0) var<uniform> a: f32;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn saxpy(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < arrayLength(&y)) { y[id.x] += a * x[id.x]; }
}";

/// 0, 1, 2 and so on.
pub fn ramp(length: u32) -> Vec<f64> {
    (0..length).map(f64::from).collect()
}

/// They keep every sum exact, in whatever order the GPU adds them.
pub fn small_integers(length: usize, seed: u64) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.i8(-8..8).into()).collect()
}

pub struct Gpu {
    pub runtime: Runtime,
}

impl Gpu {
    pub async fn open() -> Gpu {
        Gpu::with(Options::default()).await
    }

    /// The device has WebGPU's default limits. `saxpy` is compiled, so that its launches share a batch.
    pub async fn with(options: Options) -> Gpu {
        let backend = WebGpuBackend::adopt(crate::common::new_bridge(&[]).await, false).await.unwrap();
        let properties = Properties { backend: BackendKind::WebGpu, ..Properties::dry() };
        let gpu = Gpu { runtime: Runtime::new(Box::new(backend), properties, options, Rc::new(|_| {})) };
        gpu.runtime.compile(&[], &[(gpu.kernel(SAXPY), Default::default())]).unwrap().await.unwrap();
        gpu
    }

    pub fn kernel(&self, text: &str) -> Kernel {
        self.runtime.kernel(&self.runtime.module(text).unwrap(), &Default::default()).unwrap()
    }

    pub fn upload(&self, numbers: &[f64]) -> Slice {
        self.upload_as(DType::F32, numbers)
    }

    pub fn upload_as(&self, dtype: DType, numbers: &[f64]) -> Slice {
        self.runtime.upload(&HostArray::of_numbers(dtype, numbers)).unwrap()
    }

    /// `y += a * x`
    pub fn saxpy(&self, a: f64, x: Slice, y: Slice) -> Result<()> {
        let arguments = [Argument::Plain(&Value::Number(a)), Argument::Buffer(x), Argument::Buffer(y)];
        self.runtime.launch(&self.kernel(SAXPY), &arguments, Grid::Threads([y.length, 1, 1]))
    }

    pub async fn read(&self, from: Slice) -> Vec<f64> {
        self.try_read(from).await.unwrap()
    }

    pub async fn try_read(&self, from: Slice) -> Result<Vec<f64>> {
        self.runtime.read_numbers(&from)?.await
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.runtime.dispose();
    }
}
