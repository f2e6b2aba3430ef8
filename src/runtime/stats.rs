//! Counts, for tests, budgets and leak checks. The types in `js/face/types/` say what each field means.

use super::Runtime;
use crate::command::{GpuBuffer, Usage};
use crate::data::{DType, Slice};
use crate::stream::Flushes;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub handles: u64,
    pub collected: u64,
    pub bytes_in_use: u64,
    pub bytes_reserved: u64,
    pub peak_bytes_reserved: u64,
    pub locked_buffers: u64,
    pub locked_bytes: u64,
    pub pending_launches: u64,
    pub submits_in_flight: u64,
    pub bytes_in_flight: u64,
    pub launches: u64,
    pub submits: u64,
    pub buffers_created: u64,
    pub pipelines_compiled: u64,
    pub bind_groups_created: u64,
    pub view_copies: u64,
    pub flushes: Flushes,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveBuffer {
    label: Rc<str>,
    dtype: DType,
    byte_length: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PoolBuffer {
    id: u64,
    byte_length: u64,
    is_in_use: bool,
    is_locked: bool,
}

impl Runtime {
    pub fn stats(&self) -> Stats {
        let state = &mut *self.state();
        let bind_groups_created = state.earlier_bind_groups + state.stream.backend().bind_groups_created();
        let (stream, pool) = (&state.stream, state.stream.pool());
        Stats {
            handles: state.memory.owner_count,
            collected: state.collected,
            bytes_in_use: state.memory.bytes_in_use,
            bytes_reserved: pool.bytes_reserved(),
            peak_bytes_reserved: pool.peak_reserved,
            locked_buffers: pool.locked_count(),
            locked_bytes: pool.bytes_locked,
            pending_launches: stream.pending_launches(),
            submits_in_flight: stream.progress().submits_in_flight(),
            bytes_in_flight: stream.progress().bytes_in_flight(),
            launches: stream.launches(),
            submits: stream.flushes().total(),
            buffers_created: pool.created,
            pipelines_compiled: state.library.pipelines_created(),
            bind_groups_created,
            view_copies: state.view_copies,
            flushes: stream.flushes(),
        }
    }

    pub fn live_buffers(&self) -> Vec<LiveBuffer> {
        let describe = |(slice, label): (Slice, Option<_>)| LiveBuffer {
            label: label.unwrap_or_default(),
            dtype: slice.dtype,
            byte_length: slice.byte_length(),
        };
        self.state().memory.owners().map(describe).collect()
    }

    /// The GPU buffers behind allocations, past or present, oldest first.
    pub fn pool_buffers(&self) -> Vec<PoolBuffer> {
        let state = self.state();
        let in_use = state.memory.buffers_in_use();
        let describe = |buffer: &Rc<GpuBuffer>| PoolBuffer {
            id: buffer.id,
            byte_length: buffer.size,
            is_in_use: in_use.contains(&buffer.id),
            is_locked: buffer.is_locked.get(),
        };
        let storage = state.stream.pool().buffers().filter(|buffer| buffer.usage == Usage::Storage);
        let mut buffers: Vec<PoolBuffer> = storage.map(describe).collect();
        buffers.sort_unstable_by_key(|buffer| buffer.id);
        buffers
    }
}
