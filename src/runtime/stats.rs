//! Counts, for tests, budgets and leak checks.

use super::Runtime;
use crate::collect::Collect;
use crate::command::{GpuBuffer, Usage};
use crate::data::{Slice, Value};
use crate::stream::FlushCause;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stats {
    pub handles: u64,
    pub collected: u64,
    pub bytes_in_use: u64,
    pub bytes_reserved: u64,
    pub peak_bytes_reserved: u64,
    pub locked_buffers: u64,
    pub locked_bytes: u64,
    pub pending_launches: u64,
    pub launches: u64,
    pub buffers_created: u64,
    pub pipelines_compiled: u64,
    pub bind_groups_created: u64,
    pub flushes: [u64; FlushCause::ALL.len()],
}

impl Stats {
    pub fn to_value(&self) -> Value {
        let flushes =
            FlushCause::ALL.iter().zip(self.flushes).map(|(cause, count)| (cause.name().into(), count.into()));
        Value::record([
            ("handles", self.handles.into()),
            ("collected", self.collected.into()),
            ("bytesInUse", self.bytes_in_use.into()),
            ("bytesReserved", self.bytes_reserved.into()),
            ("peakBytesReserved", self.peak_bytes_reserved.into()),
            ("lockedBuffers", self.locked_buffers.into()),
            ("lockedBytes", self.locked_bytes.into()),
            ("pendingLaunches", self.pending_launches.into()),
            ("launches", self.launches.into()),
            ("submits", self.flushes.iter().sum::<u64>().into()),
            ("buffersCreated", self.buffers_created.into()),
            ("pipelinesCompiled", self.pipelines_compiled.into()),
            ("bindGroupsCreated", self.bind_groups_created.into()),
            ("flushes", Value::Record(flushes.collect_vec())),
        ])
    }
}

impl Runtime {
    pub fn stats(&self) -> Stats {
        let state = self.state();
        let (stream, pool) = (&state.stream, &state.stream.pool);
        Stats {
            handles: state.memory.owner_count,
            collected: state.collected,
            bytes_in_use: state.memory.bytes_in_use,
            bytes_reserved: pool.bytes_reserved(),
            peak_bytes_reserved: pool.peak_reserved,
            locked_buffers: pool.locked_count(),
            locked_bytes: pool.bytes_locked,
            pending_launches: stream.pending_launches(),
            launches: stream.launches,
            buffers_created: pool.created,
            pipelines_compiled: state.library.pipelines_created,
            bind_groups_created: state.earlier_bind_groups + stream.backend.bind_groups_created(),
            flushes: stream.flushes,
        }
    }

    pub fn live_buffers(&self) -> Value {
        let describe = |(slice, label): (Slice, Option<_>)| {
            Value::record([
                ("label", Value::Text(label.unwrap_or_default())),
                ("dtype", slice.dtype.name().into()),
                ("byteLength", slice.byte_length().into()),
            ])
        };
        Value::List(self.state().memory.owners().map(describe).collect_vec())
    }

    /// The GPU buffers behind allocations, past or present.
    pub fn pool_buffers(&self) -> Value {
        let state = self.state();
        let in_use = state.memory.buffers_in_use();
        let storage = state.stream.pool.buffers().filter(|buffer| buffer.usage == Usage::Storage);
        let describe = |buffer: &Rc<GpuBuffer>| {
            Value::record([
                ("id", buffer.id.into()),
                ("byteLength", buffer.size.into()),
                ("isInUse", in_use.contains(&buffer.id).into()),
                ("isLocked", buffer.is_locked.get().into()),
            ])
        };
        Value::List(storage.map(describe).collect_vec())
    }
}
