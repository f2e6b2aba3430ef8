//! What the built-ins share: checks of their arguments, counts, the order of keys, sums, workgroups and tiles.

mod checks;
mod count;
mod order;
mod sums;
mod threads;
mod tiling;

pub use checks::{any_buffer, check_apart, check_length, check_size, segment_of, word_buffer};
pub use count::Count;
pub use order::Order;
pub use sums::{HostSum, summed};
pub use threads::{Threads, most_threads, workgroup_size};
pub use tiling::Tiling;
