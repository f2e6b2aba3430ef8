//! The real device, through wgpu.

mod bind_groups;
mod bridge;
mod encode;
mod follower;
mod js_bytes;
mod layout;
mod own_kernels;
mod pass;
mod pipelines;
mod textures;

pub use bridge::Bridge;
pub(crate) use bridge::{message_of, to_js};
pub(crate) use js_bytes::JsBytes;
pub(crate) use layout::BufferBinding;

use super::{Backend, Interval, MAX_TIMED_DISPATCHES, Progress, Timing, Upload, Urgency};
use crate::cause::{Task, Verdict};
use crate::command::{Command, Dispatch, GpuBuffer, PipelineSpec, Rows, Shader, Span, Usage};
use crate::data::{AppImage, Bytes, HostMemory, TextureInfo};
use crate::error;
use crate::error::{Code, Diagnostic, Error, Result};
use bind_groups::BindGroups;
use bridge::{Waiter, field, settled};
use follower::Follower;
use js_sys::Promise;
use std::any::Any;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

pub struct WebGpuBackend {
    bridge: Bridge,
    waiter: Waiter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Every timed submit uses this one set in turn. None where the device has no timestamps, or refused the set.
    timestamps: Option<wgpu::QuerySet>,
    clock: web_sys::Performance,
    bind_groups: BindGroups,
    follower: Follower,
    /// By `OwnKernel`, each made when it is first needed.
    own_kernels: [Option<pipelines::Adopted>; 2],
}

/// Every object that reaches a backend was made by it.
fn raw<T: 'static>(object: &dyn Any) -> &T {
    object.downcast_ref().expect("an object of this backend")
}

fn wgpu_buffer(buffer: &GpuBuffer) -> &wgpu::Buffer {
    raw(&*buffer.raw)
}

fn js_of(buffer: &wgpu::Buffer) -> JsValue {
    buffer.as_webgpu().map(JsValue::from).unwrap_or_default()
}

/// The `GPUBuffer` or the `GPUTexture`.
fn js_object(buffer: &GpuBuffer) -> JsValue {
    if buffer.texture.is_some() { raw::<JsValue>(&*buffer.raw).clone() } else { js_of(wgpu_buffer(buffer)) }
}

impl WebGpuBackend {
    /// Takes over the bridge's `GPUDevice`. wgpu never destroys it.
    pub async fn adopt(bridge: Bridge, has_timestamps: bool) -> Result<WebGpuBackend> {
        let refused = || error!(Unavailable, "the GPUDevice could not be adopted; is `navigator.gpu` locked?");
        let mut instance = None;
        let mut create =
            || instance = Some(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle()));
        bridge.with_facade(&mut create).map_err(|_| refused())?;
        let adapter =
            instance.ok_or_else(refused)?.request_adapter(&Default::default()).await.map_err(|_| refused())?;
        let (device, queue) = adapter.request_device(&Default::default()).await.map_err(|_| refused())?;
        let timestamps = if has_timestamps { timestamp_set(&bridge, &device).await } else { None };
        let clock = field(&js_sys::global(), "performance").unchecked_into();
        Ok(WebGpuBackend {
            waiter: bridge.waiter(),
            bridge,
            device,
            queue,
            timestamps,
            clock,
            bind_groups: BindGroups::default(),
            follower: Follower::default(),
            own_kernels: Default::default(),
        })
    }

    fn new_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        // wgpu keeps a list of its buffers, and scans it whenever one is dropped, which would take quadratic time.
        // `destroy` empties that list, and the facade ignores the call that would destroy the real device.
        self.device.destroy();
        buffer
    }

    /// Makes one of the app's buffers usable through wgpu. No buffer is created, because wgpu is lent this one, but
    /// wgpu checks later ranges against the descriptor's size.
    fn adopt_buffer(&self, buffer: &JsValue) -> wgpu::Buffer {
        let size = field(buffer, "size").as_f64().unwrap_or_default() as u64;
        self.bridge.lend(buffer);
        self.new_buffer(size, wgpu::BufferUsages::empty())
    }

    /// Keeps errors about a buffer that the device may have refused away from the app's own error handlers.
    fn quietly<T>(&self, buffer: &GpuBuffer, work: impl FnOnce() -> T) -> T {
        let is_doubtful = !buffer.creation.succeeded();
        if is_doubtful {
            self.bridge.push_scopes();
        }
        let result = work();
        if is_doubtful {
            drop(self.bridge.pop_scopes());
        }
        result
    }
}

/// Metal has only 32 query sets for all tabs, and an invalid one would void every submit that uses it.
async fn timestamp_set(bridge: &Bridge, device: &wgpu::Device) -> Option<wgpu::QuerySet> {
    let count = 2 * MAX_TIMED_DISPATCHES as u32;
    let set = settled(bridge.checked_query_set(count)).await.ok().filter(JsValue::is_object)?;
    bridge.lend(&set);
    Some(device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count }))
}

/// Turns what the bridge's error scopes caught into a result. A validation error gets the code `invalid`.
async fn scope_outcome(scopes: Promise, invalid: Code) -> Result<()> {
    let failure = settled(scopes).await.unwrap_or_default();
    if failure.is_undefined() {
        return Ok(());
    }
    match (field(&failure, "kind").as_string().as_deref(), message_of(&failure)) {
        (Some("memory"), message) => Err(error!(OutOfMemory, "the device refused memory: {message}")),
        (_, message) => Err(Error::new(invalid, format!("the device refused the work: {message}"))),
    }
}

fn uses_app_objects(command: &Command) -> bool {
    match command {
        Command::Sequence(sequence) => raw::<pass::Prepared>(&*sequence.prepared).uses_app_objects,
        Command::Dispatch(dispatch) => dispatch.uses_app_objects(),
        Command::Import { .. } => true,
        transfer => {
            let mut is_wrapped = false;
            transfer.for_each_span(|span| is_wrapped |= span.buffer.is_wrapped());
            is_wrapped
        }
    }
}

impl Backend for WebGpuBackend {
    fn create_buffer(&mut self, size: u64, usage: Usage, verdict: Verdict) -> Box<dyn Any> {
        use wgpu::BufferUsages as U;
        let bindable = U::STORAGE | U::UNIFORM | U::COPY_SRC | U::COPY_DST;
        self.bridge.push_scopes();
        let buffer = self.new_buffer(
            size,
            match usage {
                // An allocation keeps its buffer, and may be exposed at any time.
                Usage::Storage => bindable | U::INDIRECT | U::VERTEX | U::INDEX,
                Usage::Parameters => bindable,
                Usage::Staging => U::MAP_READ | U::COPY_DST,
                Usage::Upload => U::MAP_WRITE | U::COPY_SRC,
            },
        );
        // The size is known to be within the device's limits. So even if the device reports a validation error, the
        // cause can only be a lack of memory.
        let outcome = scope_outcome(self.bridge.pop_scopes(), Code::OutOfMemory);
        spawn_local(async move {
            verdict.settle(outcome.await.map_err(|error| error.within(format_args!("a buffer of {size} bytes"))));
        });
        Box::new(buffer)
    }

    fn create_texture(&mut self, info: &TextureInfo, verdict: Verdict) -> Box<dyn Any> {
        Box::new(self.new_texture(info, verdict))
    }

    fn wrap(&mut self, object: &dyn Any, is_texture: bool) -> Box<dyn Any> {
        let object: &JsValue = raw(object);
        if is_texture { Box::new(object.clone()) } else { Box::new(self.adopt_buffer(object)) }
    }

    fn destroy_buffer(&mut self, buffer: &GpuBuffer) {
        self.bind_groups.forget(buffer.id);
        self.bridge.destroy(&js_object(buffer));
    }

    fn write_buffer(&mut self, to: &Span, data: Upload<'_>) -> Result<()> {
        let (buffer, whole_words) = (wgpu_buffer(&to.buffer), data.byte_length() & !3);
        self.quietly(&to.buffer, || {
            match data {
                _ if whole_words == 0 => {}
                Upload::Borrowed(bytes) => self.queue.write_buffer(buffer, to.offset, &bytes[..whole_words as usize]),
                Upload::Host(bytes) => match bytes.downcast::<JsBytes>() {
                    Some(js) => self
                        .bridge
                        .write_buffer(&js_of(buffer), to.offset as f64, &js.array, whole_words as f64)
                        .map_err(|error| error!(OutOfMemory, "the upload failed: {}", message_of(&error)))?,
                    None => self.queue.write_buffer(buffer, to.offset, &bytes.to_vec()?[..whole_words as usize]),
                },
            }
            if whole_words < to.size {
                let mut last_word = [0; 4];
                data.read_rest(whole_words, &mut last_word);
                self.queue.write_buffer(buffer, to.offset + whole_words, &last_word);
            }
            Ok(())
        })
    }

    fn write_rows(&mut self, to: &Rows, data: Upload<'_>) -> Result<()> {
        self.upload_rows(to, data)
    }

    fn write_image(&mut self, to: &GpuBuffer, image: &AppImage, verdict: Verdict) -> Result<()> {
        self.upload_image(to, image, verdict)
    }

    fn begin_checking(&mut self) {
        self.bridge.push_validation_scope();
    }

    fn end_checking(&mut self, verdict: Verdict) {
        let outcome = scope_outcome(self.bridge.pop_validation_scope(), Code::InvalidArgument);
        spawn_local(async { verdict.settle(outcome.await) });
    }

    fn create_shader(&mut self, text: &str) -> Box<dyn Any> {
        Box::new(self.bridge.create_shader(text))
    }

    fn diagnostics(&mut self, shader: &Shader) -> Task<Vec<Diagnostic>> {
        Box::pin(pipelines::diagnostics(&self.bridge, shader))
    }

    fn create_pipeline(&mut self, spec: &PipelineSpec<'_>, urgency: Urgency, verdict: Verdict) -> Box<dyn Any> {
        Box::new(self.new_pipeline(spec, urgency, verdict))
    }

    fn prepare(&mut self, dispatches: &[Dispatch]) -> Box<dyn Any> {
        Box::new(self.prepare_calls(dispatches))
    }

    fn submit(&mut self, commands: &[Command], timing: Timing, verdict: Verdict) -> Option<Task<Vec<Interval>>> {
        if commands.is_empty() {
            self.queue.submit([]);
            verdict.settle(Ok(()));
            return None;
        }
        // Only a timed submit creates memory, for its timestamps.
        let is_timed = timing != Timing::Off;
        if is_timed {
            self.bridge.push_scopes()
        } else {
            self.bridge.push_validation_scope()
        }
        let intervals = self.encode_and_submit(commands, timing);
        let scopes = if is_timed { self.bridge.pop_scopes() } else { self.bridge.pop_validation_scope() };
        let invalid = if commands.iter().any(uses_app_objects) { Code::InvalidArgument } else { Code::Internal };
        let (outcome, suspect) = (scope_outcome(scopes, invalid), self.bind_groups.suspect_flag());
        spawn_local(async move {
            let outcome = outcome.await;
            suspect.set(suspect.get() || outcome.is_err());
            verdict.settle(outcome);
        });
        intervals
    }

    fn finished(&mut self, urgency: Urgency) -> Task<()> {
        let finished = settled(self.waiter.finished(urgency == Urgency::Now));
        Box::pin(async { drop(finished.await) })
    }

    fn follow(&mut self, progress: &Rc<Progress>) {
        self.follower.follow(&self.waiter, progress);
    }

    fn abandon(&mut self) {
        self.bridge.abandon();
    }

    fn map(&mut self, staging: &Span) -> Task<Result<()>> {
        let (buffer, is_for_writing) = (js_object(&staging.buffer), staging.buffer.usage == Usage::Upload);
        let mapping = self.quietly(&staging.buffer, || self.waiter.map(&buffer, staging.size as f64, is_for_writing));
        Box::pin(async move {
            match settled(mapping).await.map_or_else(Some, |failure| failure.as_string()) {
                Some(reason) if is_for_writing => Err(error!(Internal, "the data could not be uploaded: {reason}")),
                Some(reason) => Err(error!(Internal, "the result could not be read back: {reason}")),
                None => Ok(()),
            }
        })
    }

    fn read_mapped(&mut self, from: &Span, into: &Bytes, offset: u64) -> Result<()> {
        let size = from.size.min(into.byte_length() - offset);
        let mapped = self.bridge.mapped_bytes(&js_object(&from.buffer), size as f64);
        let mapped = mapped.map_err(|error| error!(DeviceLost, "the result was gone: {}", message_of(&error)))?;
        match into.downcast::<JsBytes>() {
            Some(js) => js.write_array_at(offset, &mapped),
            None => into.write_at(offset, &mapped.to_vec()),
        }
    }

    fn write_mapped(&mut self, to: &Span, data: &Bytes) -> Result<()> {
        let mapped = self.bridge.mapped_bytes(&js_object(&to.buffer), to.size as f64);
        let mapped = mapped.map_err(|error| error!(DeviceLost, "the buffer was gone: {}", message_of(&error)))?;
        let (mapped, length) = (JsBytes::new(mapped), data.byte_length());
        match data.downcast::<JsBytes>() {
            Some(js) => mapped.write_array_at(0, &js.array)?,
            None => mapped.write_at(0, &data.to_vec()?)?,
        }
        mapped.write_at(length, &[0; 3][..(to.size - length) as usize])
    }

    fn unmap(&mut self, staging: &GpuBuffer) {
        wgpu_buffer(staging).unmap();
    }

    fn now(&self) -> f64 {
        self.clock.now()
    }

    fn bind_groups_created(&self) -> u64 {
        self.bind_groups.created
    }

    fn let_go_of_app_objects(&mut self) -> bool {
        self.bind_groups.age()
    }
}
