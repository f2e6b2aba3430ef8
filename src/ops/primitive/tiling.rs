//! How scan and sort cut up their input.

use super::Threads;

/// A workgroup holds one tile at a time, and a block is a run of tiles.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// A tile's elements for each thread.
    pub items: u64,
    /// The most blocks that an input is cut into.
    pub blocks: u64,
    pub threads: Threads,
}

impl Tiling {
    pub const fn new(items: u64, blocks: u64, threads: Threads) -> Tiling {
        Tiling { items, blocks, threads }
    }

    /// The elements in a tile.
    pub fn tile(&self, workgroup_size: u64) -> u64 {
        self.items * workgroup_size
    }

    pub fn describe(&self) -> String {
        format!(r#"{{"items":{},"blocks":{}{}}}"#, self.items, self.blocks, self.threads.json_field())
    }
}
