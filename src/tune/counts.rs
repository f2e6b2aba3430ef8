//! The counts that set the grids of a job's launches. With a count of 0 no kernel runs, and every configuration would
//! seem both right and fast. Seeded data is no better: it gives a few threads, or a number far above the maximum.

use super::candidate::Candidate;
use crate::data::{DType, HostArray};
use crate::error::Result;
use crate::kernel::CheckedGrid;
use crate::memory::Region;
use crate::runtime::{Op, Private, Runtime};

pub struct Count {
    pub region: Region,
    /// The least of the maximums that launches give for it.
    max_threads: u32,
}

impl Count {
    pub fn all_of(candidates: &[Candidate]) -> Vec<Count> {
        let mut counts: Vec<Count> = Vec::new();
        for op in candidates.iter().flat_map(|candidate| &candidate.ops.list) {
            let Op::Launch(launch) = op else { continue };
            let (CheckedGrid::Counted(grid), Some(region)) = (launch.grid, launch.grid_source()) else { continue };
            match counts.iter_mut().find(|known| known.region.is_same_range(region)) {
                Some(known) => known.max_threads = known.max_threads.min(grid.max_threads),
                None => counts.push(Count { region: region.clone(), max_threads: grid.max_threads }),
            }
        }
        counts
    }

    /// Sets the count in `memory`, which stands for its allocation, to most of the maximum. The number is odd, so that
    /// it ends inside a workgroup, and a kernel that goes past it shows.
    pub fn seed(&self, runtime: &Runtime, memory: &Private) -> Result<()> {
        let count = ((self.max_threads - self.max_threads / 8) | 1).min(self.max_threads);
        runtime.write(&memory.words_at(&self.region), 0, &HostArray::of_numbers(DType::U32, &[count.into()]))
    }

    pub async fn is_zero(&self, runtime: &Runtime, memory: &Private) -> Result<bool> {
        let (read, _) = runtime.privately(|| runtime.read_numbers(&memory.words_at(&self.region)))?;
        Ok(read.await? == [0.0])
    }
}
