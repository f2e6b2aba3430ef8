//! When a batch is submitted.

use super::Stream;
use crate::backend::MAX_TIMED_DISPATCHES;
use crate::command::Span;
use crate::data::Ceiling;
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A short first batch gets the GPU started. While the launches keep coming, batches double, to spread a submit's cost.
const FIRST_LAUNCHES: u64 = 128;
/// With low latency, the browser and the GPU work on the start of a short job while the host records the rest.
const FIRST_LOW_LATENCY_LAUNCHES: u64 = 16;
pub const MOST_LAUNCHES: u64 = 1024;
/// Launches over this much memory take the GPU longer than a submit costs, so they need not wait for more.
const FIRST_BOUND_BYTES: u64 = 32 << 20;
const MOST_BOUND_BYTES: u64 = 512 << 20;
/// A desktop GPU gets through `MOST_BOUND_BYTES` in 0.15 ms, and would then lose a tenth of its time between submits.
const MOST_DESKTOP_BOUND_BYTES: u64 = 4 << 30;
const MOST_DOUBLINGS: u32 = 8;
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

/// Submits so far, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flushes([u64; FlushCause::ALL.len()]);

impl Flushes {
    pub(super) fn count(&mut self, cause: FlushCause) {
        self.0[cause as usize] += 1;
    }

    pub fn of(&self, cause: FlushCause) -> u64 {
        self.0[cause as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl Serialize for Flushes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(FlushCause::ALL.iter().map(|&cause| (cause.name(), self.of(cause))))
    }
}

/// The app's thresholds. Each that it leaves out has a default here.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FlushPolicy {
    #[serde(deserialize_with = "threshold")]
    pub launches: Option<u64>,
    #[serde(deserialize_with = "threshold")]
    pub locked_buffers: Option<u64>,
    /// Where the app sets it, it is the only threshold on bytes.
    #[serde(deserialize_with = "threshold")]
    pub locked_bytes: Option<u64>,
    /// Whether the option `latency` is "low".
    #[serde(skip)]
    pub has_low_latency: bool,
    /// The stream sets this from the device.
    #[serde(skip)]
    pub is_on_desktop_gpu: bool,
}

/// What the batch holds so far.
#[derive(Default)]
pub struct Tally {
    /// How many batches in a row before this one ended for their launches.
    pub full_batches: u32,
    pub launches: u64,
    /// The sum of the bindings' sizes over all launches, as a measure of their work.
    pub bound_bytes: u64,
    pub uploaded_bytes: u64,
}

/// What a binding adds to `Tally::bound_bytes`. The passes of a frame belong in one submit, however large its textures.
pub fn bound_bytes(span: &Span) -> u64 {
    if span.buffer.texture.is_none() { span.size } else { 0 }
}

impl FlushPolicy {
    /// How many launches fill a batch, after this many full ones in a row.
    fn launches_to_fill(&self, full_batches: u32) -> u64 {
        let first = if self.has_low_latency { FIRST_LOW_LATENCY_LAUNCHES } else { FIRST_LAUNCHES };
        self.launches.unwrap_or((first << full_batches.min(MOST_DOUBLINGS)).min(MOST_LAUNCHES))
    }

    /// How many bytes of bindings fill a batch, after this many full ones in a row.
    fn bytes_to_fill(&self, full_batches: u32) -> u64 {
        let most = if self.is_on_desktop_gpu { MOST_DESKTOP_BOUND_BYTES } else { MOST_BOUND_BYTES };
        (FIRST_BOUND_BYTES << full_batches.min(MOST_DOUBLINGS)).min(most)
    }

    /// A buffer is stranded when it is idle but locked, and so cannot take an upload. If the stranded buffers outweigh
    /// what the app really uses, a submit to free them is better than growing the pool.
    pub(super) fn has_stranded_too_much(&self, stranded: u64, allowance: u64) -> bool {
        self.locked_bytes.is_none() && stranded > allowance.max(LEAST_STRANDED_BYTES)
    }
}

fn threshold<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    match Ceiling::deserialize(deserializer)? {
        Ceiling(0) => Err(Error::invalid_value(Unexpected::Unsigned(0), &"a positive integer or Infinity")),
        Ceiling(threshold) => Ok(Some(threshold)),
    }
}

impl Stream {
    /// How many launches of a graph go into a batch in one piece, after this many earlier pieces. They cost the host so
    /// little that only low latency gains from starting with a short one.
    pub fn launches_in_one_piece(&self, earlier_pieces: usize) -> u64 {
        let full_batches = if self.policy.has_low_latency { earlier_pieces as u32 } else { MOST_DOUBLINGS };
        self.policy.launches_to_fill(full_batches).min(MOST_LAUNCHES)
    }

    pub(super) fn threshold_reached(&self) -> Option<FlushCause> {
        let FlushPolicy { launches, locked_buffers, locked_bytes, .. } = self.policy;
        let most_commands = if self.traces.is_active() { MAX_TIMED_DISPATCHES } else { MAX_COMMANDS };
        let has_enough = self.tally.launches >= self.policy.launches_to_fill(self.tally.full_batches)
            || launches.is_none() && self.tally.bound_bytes >= self.policy.bytes_to_fill(self.tally.full_batches);
        Some(if has_enough {
            FlushCause::Launches
        } else if self.pool.locked_count() >= locked_buffers.unwrap_or(DEFAULT_LOCKED_BUFFERS) {
            FlushCause::LockedBuffers
        } else if self.pool.bytes_locked >= locked_bytes.unwrap_or(DEFAULT_LOCKED_BYTES) {
            FlushCause::LockedBytes
        } else if self.tally.uploaded_bytes >= locked_bytes.unwrap_or(DEFAULT_UPLOADED_BYTES) {
            FlushCause::UploadedBytes
        } else if self.commands.len() >= most_commands || self.parameters.page_count() > MAX_PARAMETER_PAGES {
            FlushCause::BatchFull
        } else {
            return None;
        })
    }
}
