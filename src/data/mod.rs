//! Plain data that every layer shares.

mod bytes;
mod dtype;
pub mod float;
mod slice;
#[cfg(target_arch = "wasm32")]
mod to_js;
mod value;

pub use bytes::{Bytes, HostMemory};
pub use dtype::DType;
pub use slice::{HandleId, Slice};
#[cfg(target_arch = "wasm32")]
pub use to_js::to_js;
pub use value::{Fields, Foreign, HostArray, Value};
