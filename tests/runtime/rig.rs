//! A runtime on a probed device, and shorthand for using it with buffers of u32.

use crate::device::Probe;
use serde::Deserialize;
use sluice::cause::Task;
use sluice::data::{DType, HostArray, Slice, Value};
use sluice::device::Properties;
use sluice::error::Result;
use sluice::kernel::{Argument, Generated, Grid};
use sluice::runtime::{Options, Runtime};
use sluice::stream::{Chore, FlushCause, FlushPolicy};
use std::cell::RefCell;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

const ADD: &str = "
@group(0) @binding(0) var<uniform> extra: u32;
@group(0) @binding(1) var<storage, read> x: array<u32>;
@group(0) @binding(2) var<storage, read_write> y: array<u32>;

@compute @workgroup_size(1)
fn add(@builtin(global_invocation_id) id: vec3u) { y[id.x] += x[id.x % arrayLength(&x)] + extra; }";

/// What the kernel does.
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

    /// Sevens, by recorded work: the GPU buffer is locked.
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
        let text = || ADD.replace("fn add", &format!("fn add{kernel}"));
        let kernel = self.runtime.generated_kernel(&kernel, || Ok(Generated { text: text(), ..Default::default() }))?;
        let arguments = [Argument::Bytes(&1_u32.to_le_bytes()), Argument::Buffer(x), Argument::Buffer(y)];
        self.runtime.launch(&kernel, &arguments, Grid::Threads([y.length, 1, 1]))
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

    pub fn start_read(&self, from: Slice) -> Result<Task<Result<Vec<u32>>>> {
        let into = array(&vec![0xdead_beef; from.length as usize]);
        let read = self.runtime.read(&from, &into)?;
        Ok(Box::pin(async move { read.await.map(|()| words(&into)) }))
    }

    pub fn read(&self, from: Slice) -> Vec<u32> {
        self.wait(self.start_read(from).unwrap()).unwrap()
    }

    /// Panics where an executor would hang.
    pub fn wait<T>(&self, mut task: Task<T>) -> T {
        for _ in 0..2 {
            if let Poll::Ready(result) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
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
