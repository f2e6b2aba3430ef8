//! Dry mode's host code in a kernel's place: the app's stand-ins, and the CPU versions of built-ins. The launches are
//! still recorded, so memory, flushes and traces are those of a real run.

use super::{Op, Purpose, Runtime, State};
use crate::backend::Upload;
use crate::command::Span;
use crate::data::{Bytes, DType, HostArray, Slice, Value};
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{Grid, Launch};
use crate::memory::{Need, Region, Unexecuted};
use std::cell::RefCell;
use std::rc::Rc;

/// From the bytes of a built-in's inputs to those of its outputs, each as long as its slice.
pub type HostVersion = Box<dyn Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>>;

/// Changes the buffer arguments in place. Two names for one range share their bytes.
pub type StandIn<'a> = &'a dyn Fn(&[(Rc<str>, HostArray)], [u32; 3]) -> Result<()>;

pub struct HostWork {
    pub(super) inputs: Vec<Region>,
    pub(super) outputs: Vec<Region>,
    compute: HostVersion,
    /// For each output: its bytes, and whether the rest of its allocation is unexecuted.
    results: RefCell<Vec<(Vec<u8>, Option<Unexecuted>)>>,
}

impl State {
    fn is_executed(&self, region: &Region) -> bool {
        region.bytes == 0 || self.memory[region.allocation].lineage.unexecuted.is_none()
    }

    fn contents(&mut self, region: &Region) -> Result<Bytes> {
        let bytes = Bytes::from(Bytes::zeroed_vec(region.bytes)?);
        if let Some(buffer) = self.memory[region.allocation].buffer.clone() {
            self.stream.hand_over();
            let from = Span { buffer, offset: region.offset, size: region.padded_bytes() };
            self.stream.backend.read_mapped(&from, &bytes, 0)?;
        }
        Ok(bytes)
    }

    fn store(&mut self, region: &Region, data: Upload<'_>, rest: Option<Unexecuted>) -> Result<()> {
        if region.bytes > 0 {
            let to = self.back(region, Need::Any);
            self.stream.hand_over();
            self.stream.backend.write_buffer(&to, data)?;
            self.memory[region.allocation].lineage.unexecuted = rest.filter(|_| !self.is_whole(region));
        }
        Ok(())
    }

    pub(super) fn compute_on_host(&mut self, work: &HostWork) -> Result<()> {
        if work.inputs.iter().all(|input| self.is_executed(input)) {
            let inputs = work.inputs.iter().map(|input| self.contents(input)?.to_vec()).collect::<Result<_>>()?;
            let rests = work.outputs.iter().map(|output| self.memory[output.allocation].lineage.unexecuted.clone());
            *work.results.borrow_mut() = (work.compute)(inputs)?.into_iter().zip(rests).collect();
        }
        Ok(())
    }

    pub(super) fn store_from_host(&mut self, work: &HostWork) -> Result<()> {
        let mut results = work.outputs.iter().zip(work.results.take());
        results.try_for_each(|(output, (bytes, rest))| self.store(output, Upload::Borrowed(&bytes), rest))
    }

    /// None where a GPU would run nothing.
    fn workgroups(&mut self, launch: &Launch) -> Result<Option<[u32; 3]>> {
        let counts = match &launch.grid {
            Grid::Direct(counts) => return Ok(Some(*counts)),
            Grid::Indirect(counts) => DType::U32.decode_all(&self.contents(counts)?.to_vec()?),
        };
        let runs = 1.0..=self.properties.limits[Limit::WorkgroupsPerDimension] as f64;
        Ok(counts.iter().all(|count| runs.contains(count)).then(|| [0, 1, 2].map(|axis| counts[axis] as u32)))
    }
}

impl Runtime {
    pub fn would_call_stand_ins(&self) -> bool {
        let state = self.state();
        state.options.has_stand_ins && state.frames.is_empty()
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
        if is_wanted { self.around_launches(inputs, outputs, Box::new(compute), launches) } else { launches() }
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
        let work = Rc::new(HostWork { inputs, outputs, compute, results: RefCell::default() });
        let mut whole = || {
            self.alive()?.perform(Op::ComputeOnHost(work.clone()))?;
            launches()?;
            self.alive()?.perform(Op::StoreFromHost(work.clone()))
        };
        self.record(Purpose::Transaction, &mut whole)?.commit()
    }

    /// Runs `launch`, which makes one launch with `args`, and calls the stand-in in the kernel's place.
    pub fn with_stand_in(
        &self,
        args: &Value,
        stand_in: StandIn<'_>,
        launch: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        if !self.would_call_stand_ins() {
            return launch();
        }
        let ops = self.record(Purpose::Transaction, launch)?.take_ops();
        let Some(launch) = ops.list.iter().find_map(|op| if let Op::Launch(it) = op { Some(it.clone()) } else { None })
        else {
            return ops.commit();
        };
        if !launch.regions().all(|(_, region, _)| self.state().is_executed(region)) {
            return ops.commit();
        }
        self.state().check_budget(&ops.list, false)?;
        let (mut regions, mut arrays): (Vec<Region>, Vec<(Rc<str>, HostArray)>) = Default::default();
        for (name, given) in args.fields()? {
            let Some(region) = given.buffer().ok().and_then(|slice| self.region(&slice).ok()) else { continue };
            let bytes = match regions.iter().position(|known| known.is_same_range(&region)) {
                Some(twin) => arrays[twin].1.bytes.clone(),
                None => self.state().contents(&region)?,
            };
            arrays.push((name.clone(), HostArray { dtype: region.dtype, bytes }));
            regions.push(region);
        }
        let workgroups = self.state().workgroups(&launch)?;
        if let Some(workgroups) = workgroups {
            self.nested(&mut || stand_in(&arrays, workgroups))?;
        }
        // The stand-in may have disposed its own arguments.
        let _held: Vec<_> = launch.regions().map(|(_, region, _)| self.hold(region.allocation)).collect();
        ops.commit()?;
        for (_, written, _) in launch.regions().filter(|(.., is_written)| *is_written) {
            // A built-in binds small elements as whole words.
            let is_written = |region: &Region| {
                (region.allocation, region.offset, region.padded_bytes())
                    == (written.allocation, written.offset, written.padded_bytes())
            };
            if let Some(place) = regions.iter().position(is_written) {
                self.state().store(&regions[place], Upload::Host(&arrays[place].1.bytes), None)?;
            }
        }
        Ok(())
    }
}
