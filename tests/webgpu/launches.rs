//! The app's own kernels: arguments, grids and failures.

use crate::gpu::{Gpu, ramp};
use sluice::data::{DType, Value};
use sluice::error::Code;
use sluice::kernel::{Argument, Grid};
use wasm_bindgen_test::wasm_bindgen_test;

/// Each thread adds its id and 1 to its own element, so one that runs twice or never shows.
const MARK: &str = "
@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn mark(@builtin(global_invocation_id) id: vec3u) {
    out[id.x] += id.x + 1;
}";

#[wasm_bindgen_test]
async fn saxpy_gives_the_right_numbers() {
    let gpu = Gpu::open().await;
    let y = gpu.upload(&[1.0; 1000]);
    gpu.saxpy(2.0, gpu.upload(&ramp(1000)), y).unwrap();
    assert_eq!(gpu.read(y).await, ramp(1000).iter().map(|x| 2.0 * x + 1.0).collect::<Vec<_>>());
}

#[wasm_bindgen_test]
async fn each_launch_gets_its_own_plain_struct_in_the_browsers_layout() {
    const COPY_FIELDS: &str = "
    struct Fields { at: u32, position: vec3f, charge: i32, size: vec2f }
    @group(0) @binding(0) var<uniform> given: Fields;
    @group(0) @binding(1) var<storage, read_write> out: array<array<f32, 6>>;

    @compute @workgroup_size(1)
    fn copy_fields() {
        let p = given.position;
        out[given.at] = array(p.x, p.y, p.z, f32(given.charge), given.size.x, given.size.y);
    }";
    let gpu = Gpu::open().await;
    let rows = [[1.5, 2.5, 3.5, -4.0, 5.5, 6.5], [-7.0, 8.0, 9.0, 10.0, 11.0, 12.0]];
    let (kernel, out) = (gpu.kernel(COPY_FIELDS), gpu.upload(&[0.0; 12]));
    for (at, row) in rows.iter().enumerate() {
        let given = Value::record([
            ("at", Value::Number(at as f64)),
            ("position", Value::Numbers(row[..3].into())),
            ("charge", Value::Number(row[3])),
            ("size", Value::Numbers(row[4..].into())),
        ]);
        let arguments = [Argument::Plain(&given), Argument::Buffer(out)];
        gpu.runtime.launch(&kernel, &arguments, Grid::Workgroups([1; 3])).unwrap();
    }
    assert_eq!(gpu.read(out).await, rows.concat());
}

#[wasm_bindgen_test]
async fn only_a_misaligned_view_is_copied_and_its_neighbours_stay() {
    let gpu = Gpu::open().await;
    let x = gpu.upload(&[1.0; 10]);
    // Element 64 is at byte 256, which is the device's alignment for bindings.
    for (start, copies) in [(64, 0), (3, 1)] {
        let y = gpu.upload(&ramp(100));
        gpu.saxpy(0.5, x, y.view(start as u64, Some(10)).unwrap()).unwrap();
        let mut expected = ramp(100);
        expected[start..start + 10].iter_mut().for_each(|y| *y += 0.5);
        assert_eq!(gpu.read(y).await, expected);
        assert_eq!(gpu.runtime.stats().view_copies, copies);
    }
}

#[wasm_bindgen_test]
async fn a_grid_too_large_for_one_dispatch_runs_each_thread_once() {
    let gpu = Gpu::open().await;
    let length: u32 = 65_535 + 100;
    let out = gpu.runtime.allocate(DType::U32, length.into(), true).unwrap();
    gpu.runtime.launch(&gpu.kernel(MARK), &[Argument::Buffer(out)], Grid::Workgroups([out.length, 1, 1])).unwrap();
    let wrong = gpu.read(out).await.into_iter().zip(1..=length).find(|&(mark, expected)| mark != f64::from(expected));
    assert_eq!(wrong, None);
}

#[wasm_bindgen_test]
async fn an_indirect_grid_takes_the_counts_that_an_earlier_launch_wrote() {
    let gpu = Gpu::open().await;
    let (mark, counts) = (gpu.kernel(MARK), gpu.upload_as(DType::U32, &[4.0, 1.0, 1.0]));
    let out = gpu.upload_as(DType::U32, &[0.0; 8]);
    // This raises the first count to 5.
    gpu.runtime.launch(&mark, &[Argument::Buffer(counts)], Grid::Workgroups([1; 3])).unwrap();
    gpu.runtime.launch(&mark, &[Argument::Buffer(out)], Grid::Indirect(counts)).unwrap();
    assert_eq!(gpu.read(out).await, [1.0, 2.0, 3.0, 4.0, 5.0, 0.0, 0.0, 0.0]);
}

#[wasm_bindgen_test]
async fn aliasing_is_refused_and_the_launches_around_it_still_run() {
    let gpu = Gpu::open().await;
    let (x, y) = (gpu.upload(&[1.0; 64]), gpu.upload(&[0.0; 64]));
    gpu.saxpy(1.0, x, y).unwrap();
    assert_eq!(gpu.saxpy(10.0, y, y).unwrap_err().code(), Code::Aliasing);
    gpu.saxpy(100.0, x, y).unwrap();
    assert_eq!(gpu.read(y).await, [101.0; 64]);
}

#[wasm_bindgen_test]
async fn a_compile_failure_reaches_the_reads_that_depend_on_it_and_no_other() {
    let gpu = Gpu::open().await;
    let [x, spoilt, derived, unrelated] = [1.0, 2.0, 3.0, 4.0].map(|value| gpu.upload(&[value; 4]));
    // Only the browser's compiler looks at types in a function's body.
    let broken = gpu.kernel(
        "@group(0) @binding(0) var<storage, read_write> out: array<f32>;
        @compute @workgroup_size(1) fn broken() { out[0] = true; }",
    );
    gpu.saxpy(1.0, x, unrelated).unwrap();
    gpu.runtime.launch(&broken, &[Argument::Buffer(spoilt)], Grid::Workgroups([1; 3])).unwrap();
    gpu.saxpy(1.0, spoilt, derived).unwrap();
    gpu.saxpy(1.0, x, unrelated).unwrap();
    for buffer in [spoilt, derived] {
        let error = gpu.try_read(buffer).await.unwrap_err();
        assert_eq!(error.code(), Code::Compile);
        assert!(error.message().contains("line 2"), "{}", error.message());
    }
    assert_eq!(gpu.read(unrelated).await, [6.0; 4]);
}
