//! Dry mode's host code in a kernel's place: the app's stand-ins, and the CPU versions of built-ins. The launches are
//! still recorded, so memory, flushes and traces are those of a real run.

use super::{Op, Purpose, Runtime, State};
use crate::backend::Upload;
use crate::data::{Bytes, Slice};
use crate::error::Result;
use crate::memory::{Need, Region, Unexecuted};
use std::cell::RefCell;
use std::rc::Rc;

/// From the bytes of the inputs to those of the outputs, each as long as its slice.
type HostVersion = Rc<dyn Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>>;

#[derive(Clone)]
pub struct HostWork {
    pub(super) inputs: Vec<Region>,
    pub(super) outputs: Vec<Region>,
    compute: HostVersion,
    /// The operation that computes and the one that stores share these, also after each has been redirected.
    results: Rc<RefCell<Vec<HostResult>>>,
}

impl HostWork {
    pub(super) fn new(inputs: Vec<Region>, outputs: Vec<Region>, compute: HostVersion) -> HostWork {
        HostWork { inputs, outputs, compute, results: Rc::default() }
    }
}

/// An output's bytes, and whether the rest of its allocation is unexecuted.
type HostResult = (Vec<u8>, Option<Unexecuted>);

impl State {
    fn is_executed(&self, region: &Region) -> bool {
        region.bytes == 0 || self.memory[region.allocation].lineage.unexecuted.is_none()
    }

    fn contents(&mut self, region: &Region) -> Result<Vec<u8>> {
        let (mut bytes, allocation) = (Bytes::zeroed_vec(region.bytes)?, &self.memory[region.allocation]);
        if allocation.buffer.is_none() {
            bytes.fill(allocation.first_byte());
            return Ok(bytes);
        }
        self.stream.hand_over();
        let (from, bytes) = (self.span_of(region), Bytes::from(bytes));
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
        let work = Rc::new(HostWork::new(inputs, outputs, compute));
        let mut whole = || {
            self.alive()?.perform(Op::ComputeOnHost(work.clone()))?;
            launches()?;
            self.alive()?.perform(Op::StoreFromHost(work.clone()))
        };
        self.record(Purpose::Transaction, &mut whole)?.commit()
    }
}
