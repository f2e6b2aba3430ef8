//! Plain data that every layer shares.

mod app_objects;
mod bytes;
mod deserialize;
mod dtype;
mod fields;
mod heap;
mod pixels;
mod slice;
mod texture;
mod value;

pub use app_objects::{AppBuffer, AppImage, AppTexture, Identity, Video, buffer_usage};
pub use bytes::{Bytes, HostArray, HostMemory};
pub use deserialize::{NAMED_ARGUMENTS, Positional};
pub use dtype::DType;
pub use fields::{Ceiling, Lenient};
pub use heap::grow_heap;
pub use pixels::pixels_as;
pub use slice::{HandleId, Slice};
pub use texture::{ROW_ALIGNMENT, RowBox, Texel, TextureInfo, texture_usage};
pub use value::{Fields, Value};
