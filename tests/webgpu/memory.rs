//! The pool and the lock, where `writeBuffer` really does overtake.

use crate::gpu::Gpu;
use sluice::data::{DType, HostArray};
use sluice::runtime::Options;
use sluice::stream::{FlushCause, FlushPolicy};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn an_upload_does_not_overwrite_the_disposed_input_of_a_waiting_launch() {
    let gpu = Gpu::open().await;
    let (x, y) = (gpu.upload(&[1.0; 64]), gpu.upload(&[0.0; 64]));
    gpu.saxpy(1.0, x, y).unwrap();
    gpu.runtime.dispose_handle(x.handle);
    let next = gpu.upload(&[100.0; 64]);
    assert_eq!(gpu.runtime.stats().submits, 0);
    assert_eq!(gpu.read(y).await, [1.0; 64]);
    assert_eq!(gpu.read(next).await, [100.0; 64]);
}

#[wasm_bindgen_test]
async fn a_write_between_two_launches_reaches_only_the_second() {
    let gpu = Gpu::open().await;
    // The short write is staged, and the long one submits first.
    for length in [64, 10_000] {
        let (x, y) = (gpu.upload(&vec![1.0; length]), gpu.upload(&vec![0.0; length]));
        gpu.saxpy(1.0, x, y).unwrap();
        gpu.runtime.write(&x, 0, &HostArray::of_numbers(DType::F32, &vec![10.0; length])).unwrap();
        gpu.saxpy(2.0, x, y).unwrap();
        assert_eq!(gpu.read(y).await, vec![21.0; length]);
    }
}

#[wasm_bindgen_test]
async fn temporaries_share_one_gpu_buffer_and_each_starts_from_zeros() {
    let gpu = Gpu::open().await;
    let (ones, total) = (gpu.upload(&[1.0; 64]), gpu.upload(&[0.0; 64]));
    for step in 1..=10 {
        let temporary = gpu.runtime.allocate(DType::F32, 64, true).unwrap();
        gpu.saxpy(step.into(), ones, temporary).unwrap();
        gpu.saxpy(1.0, temporary, total).unwrap();
        gpu.runtime.dispose_handle(temporary.handle);
    }
    assert_eq!((gpu.runtime.pool_buffers().len(), gpu.runtime.stats().submits), (3, 0));
    assert_eq!(gpu.read(total).await, [55.0; 64]);
}

#[wasm_bindgen_test]
async fn too_many_locked_buffers_cause_a_submit_that_frees_them_for_uploads() {
    let flush = FlushPolicy { locked_buffers: Some(4), ..Default::default() };
    let gpu = Gpu::with(Options { flush, ..Default::default() }).await;
    let total = gpu.upload(&vec![0.0; 10_000]);
    for step in 1..=12 {
        let x = gpu.upload(&vec![step.into(); 10_000]);
        gpu.saxpy(1.0, x, total).unwrap();
        gpu.runtime.dispose_handle(x.handle);
    }
    // Each batch locks the total and three inputs.
    assert_eq!(gpu.runtime.stats().flushes.of(FlushCause::LockedBuffers), 4);
    assert_eq!(gpu.runtime.pool_buffers().len(), 4);
    assert_eq!(gpu.read(total).await, vec![78.0; 10_000]);
}
