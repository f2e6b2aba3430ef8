//! An allocation, and what its contents depend on.

use crate::cause::Cause;
use crate::command::{GpuBuffer, round_to_word};
use crate::data::{DType, TextureInfo};
use crate::error;
use crate::error::Error;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AllocationId(pub u64);

pub struct Allocation {
    pub bytes: u64,
    /// Handles. The allocation is unique when there is one.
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

/// The reasons that contents may be wrong. Outputs take over those of their inputs.
#[derive(Clone, Default)]
pub struct Lineage {
    /// Work that has not yet succeeded.
    pub cause: Option<Cause>,
    pub unexecuted: Option<Unexecuted>,
}

impl Lineage {
    pub fn add(&mut self, cause: &Cause) {
        if !cause.succeeded() {
            self.cause = Cause::join(self.cause.iter().chain([cause]));
        }
    }
}

/// The labels of the first and the latest kernel that a dry run skipped on the way to some contents.
#[derive(Clone)]
pub struct Unexecuted {
    pub first: Rc<str>,
    pub latest: Rc<str>,
}

impl Unexecuted {
    pub fn after(earlier: Option<&Unexecuted>, skipped: &Rc<str>) -> Unexecuted {
        Unexecuted { first: earlier.map_or(skipped, |earlier| &earlier.first).clone(), latest: skipped.clone() }
    }

    pub fn error(&self) -> Error {
        let Unexecuted { first, latest } = self;
        let advice =
            "Use the CPU backend of sluice-gpu/cpu, give it a stand-in, or set the option `builtins` or `unexecuted`";
        if first == latest {
            return error!(NotExecuted, "this dry run did not execute kernel \"{first}\". {advice}");
        }
        error!(NotExecuted, "this dry run did not execute kernel \"{first}\", nor \"{latest}\" after it. {advice}")
    }
}

/// A range of an allocation, as an operation refers to it. It outlives the handle that it came from.
#[derive(Clone, Debug)]
pub struct Region {
    pub allocation: AllocationId,
    pub offset: u64,
    /// Not padded.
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
