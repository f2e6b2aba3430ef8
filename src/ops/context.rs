//! All that a built-in may do with the runtime and the tuner. No other file of a built-in refers to either.

use super::tuned::{Call, Tuned};
use super::{Builtin, Results};
use crate::data::{DType, HandleId, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::memory::Region;
use crate::runtime::{Purpose, Runtime};
use crate::tune::Tuner;
use bytemuck::Pod;
use smallvec::SmallVec;
use std::hash::Hash;
use std::rc::Rc;

pub use crate::kernel::{Argument, Generated, Grid, Kernel, Pasted};

pub struct Context<'a> {
    runtime: &'a Runtime,
    tuner: &'a Tuner,
    device: Rc<Properties>,
    /// The app's name for all of the call's launches.
    label: Option<Rc<str>>,
}

impl Context<'_> {
    /// Runs one call of a built-in.
    pub(super) fn run<B: Builtin>(tuner: &Tuner, call: Result<B>) -> Result<Results> {
        let runtime = &tuner.runtime;
        let call = runtime.epoch().and(call)?;
        let context = Context { runtime, tuner, device: runtime.properties(), label: call.label().map(Rc::from) };
        context.scope(|| call.run(&context))
    }

    /// Disposes the buffers that `body` makes, except for those that it returns.
    pub(super) fn scope(&self, body: impl FnOnce() -> Result<Results>) -> Result<Results> {
        self.runtime.begin_scope();
        let results = body();
        let survivors: SmallVec<[HandleId; 2]> = results.iter().flatten().map(|slice| slice.handle).collect();
        self.runtime.end_scope(&survivors);
        results
    }

    pub fn device(&self) -> &Properties {
        &self.device
    }

    /// Where the slice's memory is, which tells whether it overlaps another. Fails if its buffer is gone.
    pub fn region(&self, slice: &Slice) -> Result<Region> {
        self.runtime.region(slice)
    }

    /// The same, but it also fails if a write of whole words would reach past the slice's end into other data.
    pub fn writable_region(&self, slice: &Slice) -> Result<Region> {
        self.runtime.writable_region(slice)
    }

    /// A buffer with unspecified contents.
    pub fn empty(&self, dtype: DType, length: u64) -> Result<Slice> {
        self.runtime.allocate(dtype, length, false)
    }

    pub fn zeros(&self, dtype: DType, length: u64) -> Result<Slice> {
        self.runtime.allocate(dtype, length, true)
    }

    /// For a result whose end is left unspecified, and which the app may yet read whole.
    pub fn partly_written(&self, dtype: DType, length: u64) -> Result<Slice> {
        self.runtime.allocate_partly_written(dtype, length)
    }

    /// The two may overlap.
    pub fn copy(&self, from: &Slice, to: &Slice) -> Result<()> {
        self.runtime.copy(from, to, 0)
    }

    /// The kernel whose text `wgsl` gives. `key` must hold all that the text depends on, since `wgsl` runs only the
    /// first time. Each kernel has a type of key of its own.
    pub fn kernel<K>(&self, label: &str, key: &K, wgsl: impl FnOnce() -> Result<String>) -> Result<Kernel>
    where
        K: Hash + Eq + Clone + 'static,
    {
        self.generated_kernel(key, || Ok(Generated { label, text: wgsl()?, ..Default::default() }))
    }

    /// The same, for a kernel that has more to say about itself, such as where the app's text stands in it.
    pub fn generated_kernel<'a, K>(&self, key: &K, make: impl FnOnce() -> Result<Generated<'a>>) -> Result<Kernel>
    where
        K: Hash + Eq + ToOwned + ?Sized + 'static,
    {
        let kernel = self.runtime.generated_kernel(key, make)?;
        Ok(match self.label.clone() {
            Some(label) => Kernel { label, ..kernel },
            None => kernel,
        })
    }

    /// The element at which a slice begins in its binding. WebGPU can begin a binding only at an aligned offset, so a
    /// kernel must add this to its indices, and must leave the elements before it alone.
    pub fn start_of(&self, slice: &Slice) -> u32 {
        (self.runtime.lead_in(slice) / slice.dtype.size()) as u32
    }

    /// `arguments` are in the order of their `@binding` numbers. Those that the kernel does not use are ignored.
    pub fn launch(&self, kernel: &Kernel, arguments: &[Argument], workgroups: [u64; 3]) -> Result<()> {
        self.launch_on(kernel, arguments, Grid::Workgroups(workgroups))
    }

    /// The same on any grid, such as one whose threads are counted on the GPU.
    pub fn launch_on(&self, kernel: &Kernel, arguments: &[Argument], grid: Grid) -> Result<()> {
        self.runtime.launch(kernel, arguments, grid)
    }

    /// For several steps of which an early one may change the app's buffers. None takes effect unless all do.
    pub fn all_or_nothing(&self, mut steps: impl FnMut() -> Result<()>) -> Result<()> {
        self.runtime.record(Purpose::Transaction, &mut steps)?.commit()
    }

    /// Launches the best configuration known for the problem.
    pub(super) fn run_tuned(&self, problem: &impl Tuned) -> Result<()> {
        self.tuner.run(&Call { context: self, problem }).map(drop)
    }

    /// Runs `launches`. In a dry runtime with `builtins: "cpu"`, the outputs then hold the bytes that `on_host` makes
    /// from those of the inputs.
    pub fn with_host_version(
        &self,
        inputs: &[Slice],
        outputs: &[Slice],
        on_host: impl Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> + 'static,
        mut launches: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        self.runtime.with_host_version(inputs, outputs, on_host, &mut launches)
    }
}

/// A `#[repr(C)]` struct as a kernel's uniform.
pub fn uniform(parameters: &impl Pod) -> Argument<'_> {
    Argument::Bytes(bytemuck::bytes_of(parameters))
}

/// A storage buffer whose elements begin at `Context::start_of`.
pub fn view(slice: Slice) -> Argument<'static> {
    output(slice, false)
}

/// The same, for a binding that the kernel uses only where there is a slice.
pub fn optional_view(slice: Option<Slice>) -> Argument<'static> {
    slice.map_or(Argument::Unused, view)
}

/// A `view` that is written. If the kernel writes all of it and reads none of it, then an earlier failure there is
/// forgotten.
pub fn output(slice: Slice, is_overwritten: bool) -> Argument<'static> {
    Argument::View { slice, overwritten: is_overwritten }
}
