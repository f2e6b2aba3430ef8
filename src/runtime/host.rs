//! Dry mode's host code in a kernel's place: the app's stand-ins, and the CPU versions of built-ins. The launches are
//! still recorded, so memory, flushes and traces are those of a real run.

use super::{Op, Purpose, Runtime, State};
use crate::backend::Upload;
use crate::command::Span;
use crate::data::{Bytes, DType, HostArray, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{CheckedGrid, Launch};
use crate::memory::{Need, Region, Unexecuted};
use std::cell::RefCell;
use std::rc::Rc;

/// From the bytes of the inputs to those of the outputs, each as long as its slice.
type HostVersion = Rc<dyn Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>>;

/// Changes the buffer arguments in place. Two names for one range share their bytes.
pub type StandIn = Box<dyn Fn(&[(Rc<str>, HostArray)], [u32; 3]) -> Result<()>>;

#[derive(Clone)]
pub struct HostWork {
    pub(super) inputs: Vec<Region>,
    pub(super) outputs: Vec<Region>,
    compute: HostVersion,
    /// The operation that computes and the one that stores share these, also after each has been redirected.
    results: Rc<RefCell<Vec<HostResult>>>,
}

/// An output's bytes, and whether the rest of its allocation is unexecuted.
type HostResult = (Vec<u8>, Option<Unexecuted>);

impl State {
    fn is_executed(&self, region: &Region) -> bool {
        region.bytes == 0 || self.memory[region.allocation].lineage.unexecuted.is_none()
    }

    fn contents(&mut self, region: &Region) -> Result<Vec<u8>> {
        let (mut bytes, allocation) = (Bytes::zeroed_vec(region.bytes)?, &self.memory[region.allocation]);
        let Some(buffer) = allocation.buffer.clone() else {
            bytes.fill(allocation.first_byte());
            return Ok(bytes);
        };
        self.stream.hand_over();
        let (from, bytes) = (Span { buffer, offset: region.offset, size: region.padded_bytes() }, Bytes::from(bytes));
        self.stream.backend().read_mapped(&from, &bytes, 0)?;
        bytes.to_vec()
    }

    fn store(&mut self, region: &Region, data: Upload<'_>, rest: Option<Unexecuted>) -> Result<()> {
        if region.bytes > 0 {
            let to = self.ensure_span(region, Need::Any);
            self.stream.hand_over();
            self.stream.backend().write_buffer(&to, data)?;
            self.memory[region.allocation].lineage.unexecuted = rest.filter(|_| !self.is_whole(region));
        }
        Ok(())
    }

    pub(super) fn store_from_host(&mut self, work: &HostWork) -> Result<()> {
        let mut results = work.outputs.iter().zip(work.results.take());
        results.try_for_each(|(output, (bytes, rest))| self.store(output, Upload::Borrowed(&bytes), rest))
    }
}

impl Runtime {
    /// A stand-in is the app's code, so nothing is borrowed while it runs.
    pub(super) fn compute_on_host(&self, work: &HostWork) -> Result<()> {
        let mut state = self.alive()?;
        if !work.inputs.iter().all(|input| state.is_executed(input)) {
            return Ok(());
        }
        let mut inputs = work.inputs.iter().map(|input| state.contents(input)).collect::<Result<Vec<_>>>()?;
        let rests: Vec<_> =
            work.outputs.iter().map(|it| state.memory[it.allocation].lineage.unexecuted.clone()).collect();
        drop(state);
        self.nested(&mut || {
            let outputs = (work.compute)(std::mem::take(&mut inputs))?;
            *work.results.borrow_mut() = outputs.into_iter().zip(rests.iter().cloned()).collect();
            Ok(())
        })
    }

    /// Runs `launches`. With `builtins: "cpu"`, the outputs then hold what `compute` makes of the inputs.
    pub fn with_host_version(
        &self,
        inputs: &[Slice],
        outputs: &[Slice],
        compute: impl Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> + 'static,
        launches: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let is_wanted = self.state().options.computes_builtins_on_host;
        if is_wanted { self.around_launches(inputs, outputs, Rc::new(compute), launches) } else { launches() }
    }

    fn around_launches(
        &self,
        inputs: &[Slice],
        outputs: &[Slice],
        compute: HostVersion,
        launches: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let regions = |slices: &[Slice]| slices.iter().map(|slice| self.region(slice)).collect::<Result<Vec<_>>>();
        let (inputs, outputs) = (regions(inputs)?, regions(outputs)?);
        let work = Rc::new(HostWork { inputs, outputs, compute, results: Rc::default() });
        let mut whole = || {
            self.alive()?.perform(Op::ComputeOnHost(work.clone()))?;
            launches()?;
            self.alive()?.perform(Op::StoreFromHost(work.clone()))
        };
        self.record(Purpose::Transaction, &mut whole)?.commit()
    }

    /// Runs `launch`, which makes one launch with some of the named `buffers`, and calls the stand-in in the kernel's
    /// place. In a transaction, that is when it commits.
    pub fn with_stand_in(
        &self,
        buffers: &[(Rc<str>, Slice)],
        stand_in: StandIn,
        launch: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        if self.recording_purpose().is_some() {
            return launch();
        }
        let recorded = self.record(Purpose::Transaction, launch)?.take_ops();
        let mut list = recorded.list.clone();
        if let Some(launch) = list.iter().find_map(|op| if let Op::Launch(it) = op { Some(it) } else { None }) {
            let work = Rc::new(self.stand_in_work(launch, buffers, stand_in));
            list.insert(0, Op::ComputeOnHost(work.clone()));
            list.push(Op::StoreFromHost(work));
        }
        if self.state().frames.is_empty() {
            return self.bind(list).commit();
        }
        list.into_iter().try_for_each(|op| self.state().perform(op))
    }

    /// The inputs are those of the named buffers that the launch uses, and then the source of its grid.
    fn stand_in_work(&self, launch: &Launch, named: &[(Rc<str>, Slice)], stand_in: StandIn) -> HostWork {
        let (mut names, mut inputs) = (Vec::new(), Vec::new());
        for (name, slice) in named {
            let Ok(region) = self.region(slice) else { continue };
            if launch.buffers().any(|(_, used)| used.region.allocation == region.allocation) {
                names.push(name.clone());
                inputs.push(region);
            }
        }
        // A built-in binds small elements as whole words.
        let words = |region: &Region| (region.allocation, region.offset, region.padded_bytes());
        let written =
            |region: &&Region| launch.buffers().any(|(_, it)| it.is_written() && words(&it.region) == words(region));
        let outputs: Vec<Region> = inputs.iter().filter(written).cloned().collect();
        let (buffers, results, grid) = (inputs.clone(), outputs.clone(), launch.grid);
        inputs.extend(launch.grid_source().cloned());
        let threads_per_workgroup = launch.kernel.program.entry.workgroup_size[0];
        let most = self.properties().limits[Limit::WorkgroupsPerDimension];
        let compute = move |mut contents: Vec<Vec<u8>>| {
            let workgroups = match grid {
                CheckedGrid::Direct(counts) => Some(counts),
                CheckedGrid::Indirect => contents.pop().and_then(|counts| runnable(&counts, most)),
                CheckedGrid::Counted(grid) => contents.pop().and_then(|count| {
                    let threads = (DType::U32.decode_all(&count)[0] as u32).min(grid.max_threads);
                    (threads > 0).then(|| [threads.div_ceil(threads_per_workgroup), 1, 1])
                }),
            };
            let place_of = |region: &Region| buffers.iter().position(|it| it.is_same_range(region)).unwrap_or(0);
            let contents: Vec<Bytes> = contents.into_iter().map(Bytes::from).collect();
            let array = |region: &Region| HostArray { dtype: region.dtype, bytes: contents[place_of(region)].clone() };
            if let Some(workgroups) = workgroups {
                stand_in(&names.iter().cloned().zip(buffers.iter().map(array)).collect::<Vec<_>>(), workgroups)?;
            }
            results.iter().map(|region| array(region).bytes.to_vec()).collect::<Result<Vec<_>>>()
        };
        HostWork { inputs, outputs, compute: Rc::new(compute), results: Rc::default() }
    }
}

/// Indirect counts, unless a GPU would run nothing for them.
fn runnable(counts: &[u8], most: u64) -> Option<[u32; 3]> {
    let counts = DType::U32.decode_all(counts);
    counts.iter().all(|count| (1.0..=most as f64).contains(count)).then(|| [0, 1, 2].map(|axis| counts[axis] as u32))
}
