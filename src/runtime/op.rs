//! An operation that has passed its checks, as data. It goes to the stream at once, or into a recording.

use super::host::HostWork;
use crate::data::{AppBuffer, Bytes};
use crate::error::Result;
use crate::kernel::{Launch, Operand};
use crate::memory::Region;
use std::rc::Rc;

#[derive(Clone)]
pub enum Op {
    Write {
        to: Region,
        data: Bytes,
    },
    Fill {
        to: Region,
        word: u32,
    },
    Copy {
        from: Region,
        to: Region,
    },
    Import {
        from: Rc<AppBuffer>,
        to: Region,
    },
    Launch(Box<Launch>),
    /// In a graph: all of an allocation begins again as if it were new, filled with `word` if there is one.
    Renew {
        to: Region,
        word: Option<u32>,
    },
    /// Dry mode computes on the host before the launches that it stands for, and stores the results after them.
    ComputeOnHost(Rc<HostWork>),
    StoreFromHost(Rc<HostWork>),
}

impl Op {
    /// Visits each region, and says whether it is written.
    pub fn for_each_region(&self, mut visit: impl FnMut(&Region, bool)) {
        match self {
            Op::Write { to, .. } | Op::Fill { to, .. } | Op::Import { to, .. } | Op::Renew { to, .. } => {
                visit(to, true)
            }
            Op::Copy { from, to } => {
                visit(from, false);
                visit(to, true);
            }
            Op::Launch(launch) => launch.buffers().for_each(|(_, used)| visit(&used.region, used.is_written())),
            Op::ComputeOnHost(work) => work.inputs.iter().chain(&work.outputs).for_each(|region| visit(region, false)),
            Op::StoreFromHost(work) => work.outputs.iter().for_each(|region| visit(region, true)),
        }
    }

    /// Lets `change` move each region, so that the operation can be replayed on other memory.
    pub fn redirect(&mut self, change: &mut dyn FnMut(&mut Region)) {
        match self {
            Op::Write { to, .. } | Op::Fill { to, .. } | Op::Import { to, .. } | Op::Renew { to, .. } => change(to),
            Op::Copy { from, to } => {
                change(from);
                change(to);
            }
            Op::Launch(launch) => {
                for operand in &mut launch.operands {
                    if let Operand::Buffer(used) = operand {
                        change(&mut used.region);
                    }
                }
            }
            Op::ComputeOnHost(work) | Op::StoreFromHost(work) => {
                let HostWork { inputs, outputs, .. } = Rc::make_mut(work);
                inputs.iter_mut().chain(outputs).for_each(change);
            }
        }
    }

    /// Visits the host data that the operation refers to.
    pub fn for_each_payload(&mut self, visit: &mut dyn FnMut(&mut Bytes) -> Result<()>) -> Result<()> {
        match self {
            Op::Write { data, .. } => visit(data),
            Op::Launch(launch) => launch.operands.iter_mut().try_for_each(|operand| match operand {
                Operand::Bulk(data) => visit(data),
                _ => Ok(()),
            }),
            _ => Ok(()),
        }
    }
}
