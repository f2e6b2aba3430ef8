//! The ways to sort, and which of them suits a device.

use super::kernels::MOST_BLOCKS;
use crate::device::{Limit, Properties};
use crate::error::{Error, Result};
use crate::ops::primitive::Threads::{self, InSubgroups, Portable};
use crate::ops::primitive::{Tiling, workgroup_size};

/// These two are as in `sweep/table.wgsl` and `sweep/ranking.wgsl`.
const SWEPT_DIGITS: u64 = 256;
pub const TEAM: u64 = 32;
/// A word of a sweep's table has 30 bits for a place.
const LONGEST_SWEPT: u64 = (1 << 30) - 1;

pub struct Config {
    pub tiling: Tiling,
    /// For OneSweep, the threads in a workgroup.
    sweep_threads: Option<u64>,
}

/// 16 items fill WebGPU's default workgroup memory. The two sweeps fill 48 KiB and 32 KiB.
pub const CONFIGS: &[Config] = &[
    Config::counted(16, MOST_BLOCKS, Portable),
    Config::counted(8, MOST_BLOCKS, Portable),
    Config::counted(8, 64, Portable),
    Config::counted(16, MOST_BLOCKS, InSubgroups),
    Config::swept(14, 512),
    Config::swept(21, 256),
];

/// For the launch before the sweeps. Small tiles let many of its workgroups run at once.
pub const STARTS_TILING: Tiling = Tiling::new(8, MOST_BLOCKS, Portable);

impl Config {
    const fn counted(items: u64, blocks: u64, threads: Threads) -> Config {
        Config { tiling: Tiling::new(items, blocks, threads), sweep_threads: None }
    }

    const fn swept(items: u64, threads: u64) -> Config {
        Config { tiling: Tiling::new(items, MOST_BLOCKS, Portable), sweep_threads: Some(threads) }
    }

    pub fn is_swept(&self) -> bool {
        self.sweep_threads.is_some()
    }

    pub fn workgroup_size(&self, device: &Properties) -> u64 {
        self.sweep_threads.unwrap_or_else(|| workgroup_size(device))
    }

    /// The values that a pass's digit can have. A workgroup has a thread for each.
    pub fn digits(&self, device: &Properties) -> u64 {
        self.workgroup_size(device).min(SWEPT_DIGITS)
    }

    pub fn tile(&self, device: &Properties) -> u64 {
        self.tiling.tile(self.workgroup_size(device))
    }

    pub fn check(&self, device: &Properties, segment: u64) -> Result<()> {
        let Some(threads) = self.sweep_threads else { return Ok(()) };
        // The tile, the teams' counters, a word for each thread and each digit, the vote and the ticket.
        let words = self.tile(device) + threads / TEAM * SWEPT_DIGITS + threads + SWEPT_DIGITS + 12;
        device.limits.check(Limit::WorkgroupMemory, "OneSweep's workgroup memory", 4 * words)?;
        for limit in [Limit::Invocations, Limit::WorkgroupSizeX] {
            device.limits.check(limit, "OneSweep's workgroup size", threads)?;
        }
        match segment {
            ..=LONGEST_SWEPT => Ok(()),
            _ => Err(Error::limit("the length", segment, "for OneSweep", LONGEST_SWEPT)),
        }
    }

    pub fn describe(&self) -> String {
        match self.sweep_threads {
            Some(threads) => format!(r#"{{"items":{},"threads":{threads},"oneSweep":true}}"#, self.tiling.items),
            None => self.tiling.describe(),
        }
    }
}
