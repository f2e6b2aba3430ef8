//! Who owns GPU memory, and when it may be used again. Handles own allocations; an allocation gets a GPU buffer from
//! the pool when work first refers to it.

mod allocation;
mod handles;
mod lineage;
mod pool;
mod shelf;
pub mod size_class;
mod slab;

pub use allocation::{Allocation, AllocationId, Region, Sharing};
pub use handles::{Memory, Ownership};
pub use lineage::{Lineage, Unexecuted};
pub use pool::{Need, Pool, Request};
