//! When a batch is submitted.

use super::Stream;
use crate::backend::MAX_TIMED_DISPATCHES;
use crate::data::Value;
use crate::error::Result;

/// A short first batch gets the GPU started. While the launches keep coming, batches double, to spread a submit's cost.
const FIRST_LAUNCHES: u64 = 128;
pub const MOST_LAUNCHES: u64 = 1024;
/// Launches over this much memory take the GPU longer than a submit costs, so they need not wait for more.
const FIRST_BOUND_BYTES: u64 = 32 << 20;
const MOST_BOUND_BYTES: u64 = 512 << 20;
const DEFAULT_LOCKED_BUFFERS: u64 = 256;
/// High, because buffers that are in use cost nothing more for being locked. See `has_stranded_too_much`.
const DEFAULT_LOCKED_BYTES: u64 = 1 << 30;
/// The browser holds a copy of each upload until the next submit.
const DEFAULT_UPLOADED_BYTES: u64 = 64 << 20;
const LEAST_STRANDED_BYTES: u64 = 1 << 20;
/// These bound the batch's own memory, whatever the app's thresholds.
const MAX_PARAMETER_PAGES: usize = 16;
const MAX_COMMANDS: usize = 1 << 16;

macro_rules! flush_causes {
    ($($variant:ident $name:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FlushCause { $($variant),* }

        impl FlushCause {
            pub const ALL: &[FlushCause] = &[$(FlushCause::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

flush_causes! {
    Launches "launches",
    LockedBuffers "lockedBuffers",
    LockedBytes "lockedBytes",
    UploadedBytes "uploadedBytes",
    BatchFull "batchFull",
    Task "task",
    Read "read",
    Write "write",
    Flush "flush",
    Sync "sync",
    Trim "trim",
    Expose "expose",
    Memory "memory",
    NewPipeline "newPipeline",
    Foreign "foreign",
    Trace "trace",
    Tuning "tuning",
}

#[derive(Clone, Copy, Debug)]
pub struct FlushPolicy {
    launches: Option<u64>,
    locked_buffers: u64,
    /// Where the app sets it, it is the only threshold on bytes.
    locked_bytes: Option<u64>,
}

/// What the batch holds so far.
#[derive(Default)]
pub struct Load {
    /// How many batches in a row before this one ended for their launches.
    pub full_batches: u32,
    pub launches: u64,
    /// The sum of the bindings' sizes over all launches, as a measure of their work.
    pub bound_bytes: u64,
    pub uploaded_bytes: u64,
}

impl FlushPolicy {
    pub fn parse(options: &Value) -> Result<FlushPolicy> {
        options.allow_only(&["launches", "lockedBuffers", "lockedBytes"])?;
        Ok(FlushPolicy {
            launches: options.optional("launches", threshold)?,
            locked_buffers: options.optional("lockedBuffers", threshold)?.unwrap_or(DEFAULT_LOCKED_BUFFERS),
            locked_bytes: options.optional("lockedBytes", threshold)?,
        })
    }

    /// What a lock wastes is the buffers that are idle but cannot take an upload. Before the pool grows, a submit
    /// frees them if they outweigh what the app really uses.
    pub(super) fn has_stranded_too_much(&self, stranded: u64, allowance: u64) -> bool {
        self.locked_bytes.is_none() && stranded > allowance.max(LEAST_STRANDED_BYTES)
    }
}

fn threshold(value: &Value) -> Result<u64> {
    match value.ceiling() {
        Ok(threshold) if threshold > 0 => Ok(threshold),
        _ => Err(value.mismatch("a positive integer or Infinity")),
    }
}

impl Stream {
    pub(super) fn threshold_reached(&self) -> Option<FlushCause> {
        let FlushPolicy { launches, locked_buffers, locked_bytes } = self.policy;
        let most_commands = if self.traces.is_active() { MAX_TIMED_DISPATCHES } else { MAX_COMMANDS };
        let doublings = self.load.full_batches.min(8);
        let has_enough = match launches {
            Some(launches) => self.load.launches >= launches,
            None => {
                self.load.launches >= (FIRST_LAUNCHES << doublings).min(MOST_LAUNCHES)
                    || self.load.bound_bytes >= (FIRST_BOUND_BYTES << doublings).min(MOST_BOUND_BYTES)
            }
        };
        Some(if has_enough {
            FlushCause::Launches
        } else if self.pool.locked_count() >= locked_buffers {
            FlushCause::LockedBuffers
        } else if self.pool.bytes_locked >= locked_bytes.unwrap_or(DEFAULT_LOCKED_BYTES) {
            FlushCause::LockedBytes
        } else if self.load.uploaded_bytes >= locked_bytes.unwrap_or(DEFAULT_UPLOADED_BYTES) {
            FlushCause::UploadedBytes
        } else if self.commands.len() >= most_commands || self.parameters.page_count() > MAX_PARAMETER_PAGES {
            FlushCause::BatchFull
        } else {
            return None;
        })
    }
}
