//! One test for each thing that `src/backend/webgpu/` relies on in how wgpu calls the browser. wgpu promises none of
//! them, so run these first when you update it: `wasm-pack test --headless --chrome --test wgpu_facade`.
#![cfg(target_arch = "wasm32")]

mod common;

use js_sys::{Array, Function, JSON, Object, Reflect};
use sluice::backend::webgpu::Bridge;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use wgpu::BufferUsages;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/tests/common/browser.js")]
extern "C" {
    #[wasm_bindgen(js_name = callsTo)]
    fn calls_to(method: &str, work: &mut dyn FnMut()) -> Vec<Array>;
    #[wasm_bindgen(js_name = withoutGlobals)]
    fn without_globals(names: Vec<String>, work: &mut dyn FnMut());
}

const BYTES: [u8; 4] = [1, 2, 3, 4];
const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1) fn main() { out = 1; }";

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap()
}

fn js_of(buffer: &wgpu::Buffer) -> JsValue {
    buffer.as_webgpu().unwrap().into()
}

/// An argument of the one call that `work` makes to the browser's `method`.
fn argument_of(method: &str, place: u32, mut work: impl FnMut()) -> JsValue {
    let calls = calls_to(method, &mut work);
    assert_eq!(calls.len(), 1, "calls to {method}");
    calls[0].get(place)
}

fn new_instance(bridge: &Bridge) -> wgpu::Instance {
    let mut instance = None;
    let mut create = || instance = Some(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle()));
    bridge.with_facade(&mut create).unwrap();
    instance.unwrap()
}

/// wgpu on the facade of a real device, set up as in `WebGpuBackend::adopt`.
struct Wgpu {
    bridge: Bridge,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Wgpu {
    async fn open() -> Wgpu {
        let bridge = common::new_bridge(&["timestamp-query"]).await;
        Wgpu::of(new_instance(&bridge), bridge).await
    }

    async fn of(instance: wgpu::Instance, bridge: Bridge) -> Wgpu {
        let adapter = instance.request_adapter(&Default::default()).await.unwrap();
        let (device, queue) = adapter.request_device(&Default::default()).await.unwrap();
        Wgpu { bridge, device, queue }
    }

    fn buffer(&self, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false })
    }

    /// A buffer that can be mapped, and that holds `BYTES`.
    fn staging(&self) -> wgpu::Buffer {
        let buffer = self.buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, &BYTES);
        buffer
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    fn empty_module(&self) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl("".into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn pipeline_of(&self, module: &wgpu::ShaderModule) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A real pipeline of `SHADER`, and what wgpu returns when it is lent that.
    fn lent_pipeline(&self) -> (JsValue, wgpu::ComputePipeline) {
        let compilation = self.bridge.describe_pipeline(&self.bridge.create_shader(SHADER), &JsValue::UNDEFINED);
        let (module, real) = (self.empty_module(), self.bridge.pipeline_of(&compilation));
        self.bridge.lend(&real);
        (real, self.pipeline_of(&module))
    }

    /// Whether the real device reports an error for `work`.
    async fn is_refused(&self, work: impl FnOnce()) -> bool {
        self.bridge.push_scopes();
        work();
        JsFuture::from(self.bridge.pop_scopes()).await.unwrap().is_object()
    }
}

/// Maps a real buffer without wgpu, and leaves it mapped.
async fn read(bridge: &Bridge, buffer: &JsValue) -> Vec<u8> {
    let failure = JsFuture::from(bridge.waiter().map(buffer, 4.0, false)).await.unwrap();
    assert_eq!(failure.as_string(), None);
    bridge.mapped_bytes(buffer, 4.0).unwrap().to_vec()
}

#[wasm_bindgen_test]
async fn an_instance_keeps_the_navigator_gpu_that_it_was_created_with() {
    let bridge = common::new_bridge(&[]).await;
    let navigator = field(&js_sys::global(), "navigator");
    let real = field(&navigator, "gpu");
    let instance = new_instance(&bridge);
    assert_eq!(field(&navigator, "gpu"), real);
    assert_eq!(Object::get_own_property_names(navigator.unchecked_ref::<Object>()).length(), 0);

    // Had wgpu read `navigator.gpu` again, it would have a device of its own, whose errors the bridge cannot see.
    let wgpu = Wgpu::of(instance, bridge).await;
    assert!(wgpu.is_refused(|| drop(wgpu.buffer(BufferUsages::MAP_READ | BufferUsages::STORAGE))).await);
}

#[wasm_bindgen_test]
async fn any_global_named_window_passes_for_a_browser() {
    let (bridge, mut instance) = (common::new_bridge(&[]).await, None);
    without_globals(vec!["Window".into(), "navigator".into()], &mut || instance = Some(new_instance(&bridge)));
    let wgpu = Wgpu::of(instance.unwrap(), bridge).await;
    assert_eq!(read(&wgpu.bridge, &js_of(&wgpu.staging())).await, BYTES);
}

#[wasm_bindgen_test]
async fn as_webgpu_gives_the_browsers_own_buffer() {
    let wgpu = Wgpu::open().await;
    let buffer = wgpu.buffer(BufferUsages::COPY_DST);
    let real = argument_of("GPUQueue.writeBuffer", 0, || wgpu.queue.write_buffer(&buffer, 0, &BYTES));
    assert_eq!(js_of(&buffer), real);
}

#[wasm_bindgen_test]
async fn create_buffer_returns_the_lent_buffer() {
    let wgpu = Wgpu::open().await;
    let device = field(&wgpu.bridge, "device");
    let descriptor = JSON::parse(r#"{ "size": 64, "usage": 4 }"#).unwrap();
    let real = Function::from(field(&device, "createBuffer")).call1(&device, &descriptor).unwrap();
    wgpu.bridge.lend(&real);
    assert_eq!(js_of(&wgpu.buffer(BufferUsages::COPY_SRC)), real);
    assert_ne!(js_of(&wgpu.buffer(BufferUsages::COPY_SRC)), real);
}

#[wasm_bindgen_test]
async fn create_shader_module_takes_any_lent_object_without_looking_at_it() {
    let wgpu = Wgpu::open().await;
    let no_module = JsValue::from(Object::new());
    wgpu.bridge.lend(&no_module);
    let mut module = None;
    assert!(calls_to("GPUDevice.createShaderModule", &mut || module = Some(wgpu.empty_module())).is_empty());

    let (real, _) = wgpu.lent_pipeline();
    wgpu.bridge.lend(&real);
    assert!(!wgpu.is_refused(|| drop(wgpu.pipeline_of(&module.unwrap()))).await);
}

#[wasm_bindgen_test]
async fn create_compute_pipeline_returns_the_lent_pipeline() {
    let wgpu = Wgpu::open().await;
    let (real, pipeline) = wgpu.lent_pipeline();
    let set_pipeline = || wgpu.encoder().begin_compute_pass(&Default::default()).set_pipeline(&pipeline);
    assert_eq!(argument_of("GPUComputePassEncoder.setPipeline", 0, set_pipeline), real);
}

#[wasm_bindgen_test]
async fn a_lent_pipeline_gives_the_layouts_of_the_real_one() {
    let wgpu = Wgpu::open().await;
    let ((_, pipeline), buffer) = (wgpu.lent_pipeline(), wgpu.buffer(BufferUsages::STORAGE));
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    let bind = |entries| {
        let layout = &pipeline.get_bind_group_layout(0);
        drop(wgpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }));
    };
    assert!(!wgpu.is_refused(|| bind(entries)).await);
    assert!(wgpu.is_refused(|| bind(&[])).await);
}

#[wasm_bindgen_test]
async fn create_bind_group_returns_the_lent_group_though_its_entries_are_missing() {
    let wgpu = Wgpu::open().await;
    let (real_pipeline, pipeline) = wgpu.lent_pipeline();
    let members = JSON::parse(r#"[{ "entry": { "binding": 0 }, "resource": {} }]"#).unwrap();
    let resource = field(&field(&members, "0"), "resource");
    Reflect::set(&resource, &"buffer".into(), &js_of(&wgpu.buffer(BufferUsages::STORAGE))).unwrap();
    let (real, layout) = (wgpu.bridge.bind_group(&real_pipeline, 0, &members), &pipeline.get_bind_group_layout(0));
    wgpu.bridge.lend(&real);
    let group = wgpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &[] });
    let set_group = || wgpu.encoder().begin_compute_pass(&Default::default()).set_bind_group(0, &group, &[]);
    assert_eq!(argument_of("GPUComputePassEncoder.setBindGroup", 1, set_group), real);
}

#[wasm_bindgen_test]
async fn create_query_set_returns_the_lent_set() {
    let wgpu = Wgpu::open().await;
    let real = JsFuture::from(wgpu.bridge.checked_query_set(2)).await.unwrap();
    wgpu.bridge.lend(&real);
    let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
    let (set, into) = (wgpu.device.create_query_set(&descriptor), wgpu.buffer(BufferUsages::QUERY_RESOLVE));
    let resolve = || wgpu.encoder().resolve_query_set(&set, 0..2, &into, 0);
    assert_eq!(argument_of("GPUCommandEncoder.resolveQuerySet", 0, resolve), real);
}

#[wasm_bindgen_test]
async fn a_copy_calls_the_method_that_the_facade_put_on_the_encoder() {
    let wgpu = Wgpu::open().await;
    let (from, to, mut encoder) = (wgpu.buffer(BufferUsages::COPY_SRC), wgpu.staging(), wgpu.encoder());
    // The facade's method has bound the browser's already, so only a call that goes around it would be seen here.
    let mut copy = || encoder.copy_buffer_to_buffer(&from, 0, &to, 0, 4);
    assert!(calls_to("GPUCommandEncoder.copyBufferToBuffer", &mut copy).is_empty());
    wgpu.queue.submit([encoder.finish()]);
    assert_eq!(read(&wgpu.bridge, &js_of(&to)).await, [0; 4]);
}

/// Texture copies are made in JS, on the same encoder, and must land in order among wgpu's commands.
#[wasm_bindgen_test]
async fn an_encoder_is_made_at_once_and_records_each_command_at_once() {
    let wgpu = Wgpu::open().await;
    let (source, staging) = (wgpu.buffer(BufferUsages::COPY_SRC | BufferUsages::COPY_DST), wgpu.staging());
    wgpu.queue.write_buffer(&source, 0, &[9; 4]);
    let mut encoder = wgpu.encoder();
    let real = field(&wgpu.bridge, "encoder");
    encoder.copy_buffer_to_buffer(&source, 0, &staging, 0, 4);
    field(&real, "clearBuffer").unchecked_into::<Function>().call1(&real, &js_of(&staging)).unwrap();
    wgpu.queue.submit([encoder.finish()]);
    assert_eq!(read(&wgpu.bridge, &js_of(&staging)).await, [0; 4]);
}

/// The facade's queue has no other methods. A write or a submit that wgpu put off would break the lock's ordering.
#[wasm_bindgen_test]
async fn the_queue_needs_only_write_buffer_and_submit_and_calls_them_at_once() {
    let wgpu = Wgpu::open().await;
    let buffer = wgpu.staging();
    assert_eq!(calls_to("GPUQueue.writeBuffer", &mut || wgpu.queue.write_buffer(&buffer, 0, &BYTES)).len(), 1);
    let submitted = argument_of("GPUQueue.submit", 0, || _ = wgpu.queue.submit([wgpu.encoder().finish()]));
    assert_eq!(Array::from(&submitted).length(), 1);
    let submitted = argument_of("GPUQueue.submit", 0, || _ = wgpu.queue.submit([]));
    assert_eq!(Array::from(&submitted).length(), 0);
}

#[wasm_bindgen_test]
async fn unmap_works_on_a_buffer_that_was_mapped_without_wgpu() {
    let wgpu = Wgpu::open().await;
    let buffer = wgpu.staging();
    assert_eq!(read(&wgpu.bridge, &js_of(&buffer)).await, BYTES);
    buffer.unmap();
    assert_eq!(field(&js_of(&buffer), "mapState"), "unmapped");
}

#[wasm_bindgen_test]
async fn destroying_the_device_leaves_the_real_one_and_its_buffers_working() {
    let wgpu = Wgpu::open().await;
    let (mapped, other) = (wgpu.staging(), wgpu.staging());
    read(&wgpu.bridge, &js_of(&mapped)).await;
    wgpu.device.destroy();
    assert_eq!(field(&js_of(&mapped), "mapState"), "mapped");
    wgpu.queue.write_buffer(&other, 0, &[9; 4]);
    assert_eq!(read(&wgpu.bridge, &js_of(&other)).await, [9; 4]);
    assert_eq!(read(&wgpu.bridge, &js_of(&wgpu.staging())).await, BYTES);
}

#[wasm_bindgen_test]
async fn destroying_the_device_empties_wgpus_list_of_buffers() {
    let wgpu = Wgpu::open().await;
    // The list is private, and shows only in the device's debug text.
    let describe = || format!("{:?}", wgpu.device);
    let without_buffers = describe();
    let _buffer = wgpu.buffer(BufferUsages::STORAGE);
    assert_ne!(describe(), without_buffers, "wgpu may keep no list now, and then `new_buffer` need not empty it");
    wgpu.device.destroy();
    assert_eq!(describe(), without_buffers);
}

#[wasm_bindgen_test]
async fn dropping_wgpus_objects_does_not_destroy_the_real_ones() {
    let wgpu = Wgpu::open().await;
    let (bridge, buffer) = (wgpu.bridge.clone(), wgpu.staging());
    let real = js_of(&buffer);
    drop((buffer, wgpu));
    assert_eq!(read(&bridge, &real).await, BYTES);
}
