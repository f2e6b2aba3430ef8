//! A runtime on a probed device, and shorthand for using it with buffers and textures as words.

use crate::device::Probe;
use crate::program::Shape;
use serde::Deserialize;
use sluice::cause::Task;
use sluice::data::{DType, HostArray, Slice, Value};
use sluice::device::{BackendKind, Properties};
use sluice::error::Result;
use sluice::kernel::{Argument, Generated, Grid};
use sluice::runtime::{Options, Runtime, TextureOptions};
use sluice::stream::{Chore, FlushCause, FlushPolicy};
use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// Far more than any task here needs.
const MOST_TURNS: usize = 64;

/// The kernel, for buffers or textures. A dry device reads only its declarations, and which of them it uses.
fn kernel_text(number: u8, x_is_texture: bool, y_is_texture: bool) -> String {
    let x = if x_is_texture { "var x: texture_2d<u32>" } else { "var<storage, read> x: array<u32>" };
    let y = if y_is_texture {
        "var y: texture_storage_2d<r32uint, write>"
    } else {
        "var<storage, read_write> y: array<u32>"
    };
    let declarations =
        format!("@group(0) @binding(0) var<uniform> extra: u32; @group(0) @binding(1) {x}; @group(0) @binding(2) {y};");
    let read = if x_is_texture { "textureLoad(x, vec2(0), 0).r" } else { "x[0]" };
    let write = if y_is_texture { "textureStore(y, vec2(0), vec4(word))" } else { "y[0] += word" };
    format!("{declarations} @compute @workgroup_size(1) fn add{number}() {{ let word = {read} + extra; {write}; }}")
}

/// What the kernel's stand-in does.
pub fn add(x: &[u32], y: &mut [u32]) {
    y.iter_mut().zip(x.iter().cycle()).for_each(|(y, x)| *y = y.wrapping_add(*x).wrapping_add(1));
}

pub fn array(words: &[u32]) -> HostArray {
    HostArray { dtype: DType::U32, bytes: bytemuck::cast_slice(words).to_vec().into() }
}

fn words(array: &HostArray) -> Vec<u32> {
    let mut words = vec![0; array.bytes.byte_length() as usize / 4];
    array.bytes.read_at(0, bytemuck::cast_slice_mut(&mut words));
    words
}

pub struct Rig {
    pub runtime: Runtime,
    pub probe: Rc<Probe>,
    pub chores: Rc<RefCell<Vec<Chore>>>,
}

impl Rig {
    pub fn new() -> Rig {
        Rig::with_thresholds(&[])
    }

    pub fn with_thresholds(thresholds: &[(&str, f64)]) -> Rig {
        let given = Value::Record(thresholds.iter().map(|&(name, at)| (name.into(), at.into())).collect());
        Rig::with_options(Options { flush: FlushPolicy::deserialize(&given).unwrap(), ..Options::default() })
    }

    /// From now on the runtime takes its device for a real one, so that it wraps and exposes.
    pub fn posing_as_real(self) -> Rig {
        self.replace_device(Properties { backend: BackendKind::WebGpu, ..Properties::dry() });
        self
    }

    pub fn replace_device(&self, properties: Properties) {
        self.runtime.recover(self.probe.device(&properties.limits), properties).unwrap();
    }

    pub fn with_memory_limit(bytes: u64) -> Rig {
        Rig::with_options(Options { memory_limit: Some(bytes), ..Options::default() })
    }

    fn with_options(options: Options) -> Rig {
        let options = Options { reads_unexecuted_as_zeros: true, ..options };
        let (probe, properties, chores) = (Rc::<Probe>::default(), Properties::dry(), Rc::new(RefCell::new(vec![])));
        let (device, asked) = (probe.device(&properties.limits), chores.clone());
        let ask = Rc::new(move |chore| asked.borrow_mut().push(chore));
        Rig { runtime: Runtime::new(device, properties, options, ask), probe, chores }
    }

    pub fn upload(&self, words: &[u32]) -> Slice {
        self.runtime.upload(&array(words)).unwrap()
    }

    pub fn zeros(&self, length: u64) -> Slice {
        self.runtime.allocate(DType::U32, length, true).unwrap()
    }

    pub fn texture(&self, Shape(format, [width, height, layers]): Shape) -> Result<Slice> {
        let size = vec![Some(width), Some(height), (layers > 1).then_some(layers)];
        self.runtime.texture(&TextureOptions { size, format: format.into(), dimension: None, label: None })
    }

    pub fn is_texture(&self, slice: Slice) -> bool {
        self.runtime.texture_info(slice.handle).is_some()
    }

    pub fn write(&self, to: Slice, words: &[u32]) -> Result<()> {
        let data = array(words);
        if self.is_texture(to) { self.runtime.write_texels(&to, data.bytes) } else { self.runtime.write(&to, 0, &data) }
    }

    pub fn copy(&self, from: Slice, to: Slice) -> Result<()> {
        let has_texture = self.is_texture(from) || self.is_texture(to);
        if has_texture { self.runtime.copy_texels(&from, &to, 0) } else { self.runtime.copy(&from, &to, 0) }
    }

    /// Makes a buffer of sevens. Recorded work fills it, so its GPU buffer is locked.
    pub fn filled(&self, length: u64) -> Slice {
        let slice = self.zeros(length);
        self.runtime.fill(&slice, 7.0).unwrap();
        slice
    }

    pub fn dispose(&self, slice: Slice) {
        self.runtime.dispose_handle(slice.handle);
    }

    /// Each number is a pipeline of its own. A dry device leaves zeros in `y`.
    pub fn launch(&self, kernel: u8, x: Slice, y: Slice) -> Result<()> {
        self.launch_counted(kernel, x, y, None)
    }

    pub fn launch_counted(&self, kernel: u8, x: Slice, y: Slice, count: Option<Slice>) -> Result<()> {
        let key = (kernel, self.is_texture(x), self.is_texture(y));
        let generate = || Ok(Generated { text: kernel_text(key.0, key.1, key.2), ..Default::default() });
        let argument = |it| if self.is_texture(it) { Argument::DeviceTexture(it) } else { Argument::Buffer(it) };
        let arguments = [Argument::Bytes(&1_u32.to_le_bytes()), argument(x), argument(y)];
        let grid =
            count.map_or(Grid::Threads([y.length, 1, 1]), |count| Grid::Counted { count, max_threads: y.length });
        self.runtime.launch(&self.runtime.generated_kernel(&key, generate)?, &arguments, grid)
    }

    pub fn launch_with_stand_in(&self, x: Slice, y: Slice) -> Result<()> {
        let stand_in = |buffers: &[(Rc<str>, HostArray)], _| {
            let [(_, x), (_, y)] = buffers else { panic!("the kernel takes two buffers") };
            let mut sums = words(y);
            add(&words(x), &mut sums);
            y.bytes.write_at(0, bytemuck::cast_slice(&sums))
        };
        self.runtime
            .with_stand_in(&[("x".into(), x), ("y".into(), y)], Box::new(stand_in), &mut || self.launch(0, x, y))
    }

    /// For work that takes memory which it may turn out to do without, so that a failure there may harm nothing.
    pub fn doubtfully<T>(&self, work: impl FnOnce() -> T) -> T {
        let first_call = self.probe.calls.borrow().len();
        let outcome = work();
        self.probe.doubtful_calls.borrow_mut().push(first_call..self.probe.calls.borrow().len());
        outcome
    }

    pub fn start_read(&self, from: Slice) -> Result<Task<Result<Vec<u32>>>> {
        let into = HostArray { dtype: from.dtype, bytes: vec![0xee; from.byte_length() as usize].into() };
        let read = self.runtime.read(&from, &into)?;
        Ok(Box::pin(async move { read.await.map(|()| words(&into)) }))
    }

    pub fn read(&self, from: Slice) -> Vec<u32> {
        self.wait(self.start_read(from).unwrap()).unwrap()
    }

    pub fn hear_of_loss(&self) {
        if self.probe.is_lost.get() {
            self.runtime.lose("the test said so");
        }
    }

    pub fn poll<T>(&self, task: &mut Task<T>) -> Poll<T> {
        self.hear_of_loss();
        task.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    /// Panics where an executor would hang.
    pub fn wait<T>(&self, mut task: Task<T>) -> T {
        for _ in 0..MOST_TURNS {
            if let Poll::Ready(result) = self.poll(&mut task) {
                return result;
            }
            self.probe.give_verdicts();
        }
        panic!("a future is still pending after the device has given every verdict");
    }

    pub fn flushes(&self, cause: FlushCause) -> u64 {
        self.runtime.stats().flushes.of(cause)
    }

    pub fn submits(&self) -> u64 {
        self.runtime.stats().submits
    }

    pub fn assert_nothing_is_left(&self) {
        self.runtime.trim();
        let stats = self.runtime.stats();
        assert_eq!((stats.handles, stats.bytes_in_use), (0, 0), "a handle is left");
        assert_eq!((stats.locked_buffers, stats.locked_bytes), (0, 0), "a lock is left");
        assert_eq!((stats.bytes_reserved, self.probe.live_buffers()), (0, 0), "a GPU buffer is left");
    }
}
