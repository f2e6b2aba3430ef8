//! Plain data that every layer shares.

mod bytes;
mod dtype;
pub mod float;
mod slice;
mod value;

pub use bytes::{Bytes, HostMemory};
pub use dtype::DType;
pub use slice::{HandleId, Slice};
pub use value::{Fields, Foreign, HostArray, Value};
