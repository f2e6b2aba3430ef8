//! Plain data that every layer shares.

mod app_objects;
mod bytes;
mod deserialize;
mod dtype;
mod fields;
mod heap;
mod slice;
mod value;

pub use app_objects::{AppBuffer, AppTexture, TextureInfo};
pub use bytes::{Bytes, HostArray, HostMemory};
pub use deserialize::{NAMED_ARGUMENTS, Positional};
pub use dtype::DType;
pub use fields::{Ceiling, Lenient};
pub use heap::grow_heap;
pub use slice::{HandleId, Slice};
pub use value::{Fields, Value};
