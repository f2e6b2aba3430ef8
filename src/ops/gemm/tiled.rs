//! The family of register tiles: fills in `tiled.wgsl`.

use super::kernels::Variant;
use crate::error::Result;
use crate::ops::preprocessor::Definitions;

/// From this many sums a thread on, the kernel has one loop for aligned operands and another for the rest.
const MANY_SUMS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    /// Rows, columns and depth.
    pub size: [u32; 3],
    /// The rows and columns of one thread. Multiples of 4.
    pub thread: [u32; 2],
    /// How many tiles of each operand workgroup memory holds: 1 or 2.
    pub stages: u32,
}

impl Tile {
    pub fn threads(&self) -> u32 {
        self.size[0] / self.thread[0] * (self.size[1] / self.thread[1])
    }

    pub fn wgsl(&self, variant: &Variant) -> Result<String> {
        let Tile { size, thread: [rows, columns], stages } = *self;
        let version = |is_aligned: bool, is_unaligned: bool| {
            (String::new(), Definitions::new().with("is_aligned", is_aligned).with("is_unaligned", is_unaligned))
        };
        let loop_versions = match rows * columns {
            MANY_SUMS.. => vec![version(true, false), version(false, true)],
            _ => vec![version(false, false)],
        };
        let fields = [rows, columns].map(|length| Definitions::new().with("thread_quads", length / 4));
        (variant.tile_definitions(size, self.threads(), fields))
            .with("row_quads", rows / 4)
            .with("column_quads", columns / 4)
            .with("stages", stages)
            .with("has_two_stages", stages == 2)
            .with("loop_versions", loop_versions)
            .expand(include_str!("tiled.wgsl"))
    }
}
