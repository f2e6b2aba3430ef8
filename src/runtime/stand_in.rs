//! The app's stand-ins: in dry mode, a function that does on the host what one kernel would have done.

use super::host::HostWork;
use super::{Op, Purpose, Runtime};
use crate::data::{Bytes, DType, HostArray, Slice};
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{CheckedGrid, Launch};
use crate::memory::Region;
use std::rc::Rc;

/// Changes the buffer arguments in place. Two names for one range share their bytes.
pub type StandIn = Box<dyn Fn(&[(Rc<str>, HostArray)], [u32; 3]) -> Result<()>>;

impl Runtime {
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
        HostWork::new(inputs, outputs, Rc::new(compute))
    }
}

/// Indirect counts, unless a GPU would run nothing for them.
fn runnable(counts: &[u8], most: u64) -> Option<[u32; 3]> {
    let counts = DType::U32.decode_all(counts);
    counts.iter().all(|count| (1.0..=most as f64).contains(count)).then(|| [0, 1, 2].map(|axis| counts[axis] as u32))
}
