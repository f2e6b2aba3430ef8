//! An allocation, and ranges of one.

use super::Lineage;
use crate::command::{GpuBuffer, round_to_word};
use crate::data::{DType, TextureInfo};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AllocationId(pub u64);

pub struct Allocation {
    pub bytes: u64,
    /// How many of the app's handles own it. The allocation is unique when there is one.
    pub owners: u32,
    /// Those of the owners that a recording under way has disposed, and may yet bring back.
    pub hidden_owners: u32,
    /// Work that is recorded but not yet in the stream, and the runtime's private uses. Work in the stream holds
    /// the GPU buffer by its lock instead.
    pub bindings: u32,
    /// Taken when work first refers to the allocation.
    pub buffer: Option<Rc<GpuBuffer>>,
    /// What it must be filled with when it gets its buffer, if that matters: zeros, or poison.
    pub first_word: Option<u32>,
    /// None for a buffer.
    pub texture: Option<Rc<TextureInfo>>,
    pub sharing: Sharing,
    /// Its place in the order in which handles and allocations were made.
    pub serial: u64,
    pub lineage: Lineage,
}

/// Whether the app holds the WebGPU object too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Private,
    /// It is the pool's, but is destroyed when the allocation ends.
    Exposed,
    /// It is a graph's, which lends it to several temporaries in turn.
    Lent,
    /// It is the app's own, with these bits of `GPUBufferUsage` or `GPUTextureUsage`.
    Wrapped {
        usage: u64,
    },
}

impl Allocation {
    pub fn starts_zeroed(&self) -> bool {
        self.first_word == Some(0)
    }

    /// Each byte of its contents, for as long as it has no buffer.
    pub fn first_byte(&self) -> u8 {
        self.first_word.unwrap_or(0) as u8
    }

    pub fn is_wrapped(&self) -> bool {
        matches!(self.sharing, Sharing::Wrapped { .. })
    }

    /// What it adds to the runtime's memory.
    pub fn own_bytes(&self) -> u64 {
        if self.is_wrapped() { 0 } else { self.bytes }
    }
}

/// A range of an allocation, as an operation refers to it. It outlives the handle that it came from.
#[derive(Clone, Debug)]
pub struct Region {
    pub allocation: AllocationId,
    pub offset: u64,
    /// The exact length, which may end inside a word.
    pub bytes: u64,
    pub dtype: DType,
    pub label: Option<Rc<str>>,
}

impl Region {
    pub fn padded_bytes(&self) -> u64 {
        round_to_word(self.bytes)
    }

    pub fn overlaps(&self, other: &Region) -> bool {
        self.allocation == other.allocation
            && self.offset.max(other.offset) < (self.offset + self.bytes).min(other.offset + other.bytes)
    }

    pub fn is_same_range(&self, other: &Region) -> bool {
        (self.allocation, self.offset, self.bytes) == (other.allocation, other.offset, other.bytes)
    }
}
