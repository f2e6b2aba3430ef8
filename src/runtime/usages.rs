//! The WebGPU usages that each operation needs. Sluice's own memory has them all, but a wrapped object has only those
//! that the app gave it.

use super::{Op, State};
use crate::data::{buffer_usage, texture_usage};
use crate::error::Result;
use crate::fail;
use crate::kernel::{CheckedGrid, Launch};
use crate::memory::{Region, Sharing};
use crate::stream::MAX_STAGED_FILL;
use crate::wgsl::Access;

/// A usage's name, and its bit for a buffer and for a texture.
type NeededUsage = (&'static str, u64, u64);

const COPY_SRC: NeededUsage = ("COPY_SRC", buffer_usage::COPY_SRC, texture_usage::COPY_SRC);
const COPY_DST: NeededUsage = ("COPY_DST", buffer_usage::COPY_DST, texture_usage::COPY_DST);
// The checks on a launch have seen to a texture's usage already, so these ask nothing of one.
const UNIFORM: NeededUsage = ("UNIFORM", buffer_usage::UNIFORM, 0);
const STORAGE: NeededUsage = ("STORAGE", buffer_usage::STORAGE, 0);
const INDIRECT: NeededUsage = ("INDIRECT", buffer_usage::INDIRECT, 0);

impl State {
    /// Refuses an operation that needs a usage which one of its wrapped objects lacks.
    pub(super) fn check_usages(&self, op: &Op) -> Result<()> {
        match op {
            _ if self.memory.wrapped_count == 0 => Ok(()),
            Op::Fill { to, word } if *word != 0 && to.bytes > MAX_STAGED_FILL => {
                self.check_usage(to, COPY_DST).and_then(|()| self.check_usage(to, STORAGE))
            }
            Op::Write { to, .. } | Op::Fill { to, .. } | Op::Import { to, .. } => self.check_usage(to, COPY_DST),
            Op::Copy { from, to } => self.check_usage(from, COPY_SRC).and_then(|()| self.check_usage(to, COPY_DST)),
            Op::Launch(launch) => self.check_launch_usages(launch).map_err(|error| launch.kernel.blame(error)),
            _ => Ok(()),
        }
    }

    fn check_launch_usages(&self, launch: &Launch) -> Result<()> {
        for (place, used) in launch.buffers() {
            let is_grid = matches!(launch.grid, CheckedGrid::Indirect) && place + 1 == launch.operands.len();
            let needed: &[NeededUsage] = match used.access {
                Access::ReadWrite if used.needs_copy => &[COPY_SRC, COPY_DST],
                _ if used.needs_copy => &[COPY_SRC],
                _ if is_grid => &[INDIRECT],
                Access::Uniform => &[UNIFORM],
                _ => &[STORAGE],
            };
            let checked = needed.iter().try_for_each(|usage| self.check_usage(&used.region, *usage));
            checked.map_err(|error| error.within(format_args!("argument \"{}\"", launch.name_of(place))))?;
        }
        Ok(())
    }

    pub(super) fn check_copy_source(&self, region: &Region) -> Result<()> {
        self.check_usage(region, COPY_SRC)
    }

    pub(super) fn check_copy_destination(&self, region: &Region) -> Result<()> {
        self.check_usage(region, COPY_DST)
    }

    fn check_usage(&self, region: &Region, (name, of_buffer, of_texture): NeededUsage) -> Result<()> {
        let allocation = &self.memory[region.allocation];
        let (class, bit) =
            if allocation.texture.is_some() { ("GPUTexture", of_texture) } else { ("GPUBuffer", of_buffer) };
        match allocation.sharing {
            Sharing::Wrapped { usage } if usage & bit != bit => {
                let label = region.label.as_ref().map(|label| format!(" \"{label}\"")).unwrap_or_default();
                fail!(InvalidArgument, "the wrapped {class}{label} needs the usage {name} for this")
            }
            _ => Ok(()),
        }
    }
}
