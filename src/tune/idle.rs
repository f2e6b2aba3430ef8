//! Finds kernels that a candidate launches only on grids that turn out to be empty. Such a kernel has not run, so equal
//! results say nothing of it. `counts.rs` prevents this for a count among the inputs, but not for one that is computed.

use super::candidate::Candidate;
use super::workbench::Workbench;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::runtime::{Op, Private, Runtime};
use std::rc::Rc;

/// A copy of a launch's count, or of its three numbers of workgroups, as they were when it ran.
struct GridCopy {
    kernel: Kernel,
    copy: Rc<Private>,
}

/// Replays the candidate if the GPU decides any of its grids, and gives the label of a kernel that never ran.
pub async fn idle_kernel(runtime: &Runtime, bench: &Workbench, candidate: &Candidate) -> Result<Option<Rc<str>>> {
    let (mut ops, mut grids, mut busy) = (Vec::new(), Vec::new(), Vec::new());
    for op in &candidate.ops.list {
        if let Op::Launch(launch) = op {
            let kernel = launch.kernel.clone();
            match launch.grid_source().filter(|source| bench.can_copy(source)) {
                Some(source) => {
                    let copy = Rc::new(runtime.allocate_private(source.bytes, false)?);
                    ops.push(Op::Copy { from: source.clone(), to: copy.region() });
                    grids.push(GridCopy { kernel, copy });
                }
                None => busy.push(kernel),
            }
        }
        ops.push(op.clone());
    }
    if grids.is_empty() {
        return Ok(None);
    }

    let (reads, _) = runtime.privately(|| {
        let mut inputs = bench.fresh_inputs()?;
        inputs.extend(grids.iter().map(|it| (it.copy.allocation, it.copy.clone())));
        bench.replay(&ops, &inputs, &[])?;
        grids.iter().map(|it| runtime.read_numbers(&it.copy.slice)).collect::<Result<Vec<_>>>()
    })?;
    let mut idle = Vec::new();
    for (grid, read) in grids.iter().zip(reads) {
        let kernels = if read.await?.contains(&0.0) { &mut idle } else { &mut busy };
        kernels.push(grid.kernel.clone());
    }
    let has_run = |kernel: &Kernel| busy.iter().any(|other| Rc::ptr_eq(&other.program, &kernel.program));
    Ok(idle.into_iter().find(|kernel| !has_run(kernel)).map(|kernel| kernel.label.clone()))
}
