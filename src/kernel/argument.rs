//! The arguments of a launch as a caller gives them, before they are checked.

use crate::command::Sampler;
use crate::data::{AppTexture, Slice, Value};
use crate::error;
use crate::error::{Error, Result};
use crate::wgsl::Binding;
use std::fmt;
use std::rc::Rc;

/// What a caller gives for one binding.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// Nothing, which suits only a binding that the entry point does not use.
    Unused,
    Buffer(Slice),
    /// A storage buffer for a kernel that can skip its lead-in, the bytes from the last aligned offset up to the
    /// slice. `Runtime::lead_in` counts them. The slice then needs no copy, whatever its offset.
    ///
    /// A binding of u32 takes any dtype, for the kernel to unpack. Give it the slice with its real dtype, because the
    /// tuner seeds and compares it by that.
    View {
        slice: Slice,
        /// The kernel writes all of the slice and reads none of it, so an earlier failure there does not spoil it.
        overwritten: bool,
    },
    /// A value that is already in its binding's layout.
    Bytes(&'a [u8]),
    /// A value for the packer.
    Plain(&'a Value),
    DeviceTexture(Slice),
    AppTexture(&'a Rc<AppTexture>),
    Sampler(&'a Rc<Sampler>),
}

/// The arguments of one launch.
pub trait Arguments {
    /// This is called once for each of the entry point's bindings, in their order.
    fn next(&mut self, binding: &Binding) -> Result<Argument<'_>>;
}

/// A list of arguments is indexed by `@binding`.
impl Arguments for &[Argument<'_>] {
    fn next(&mut self, binding: &Binding) -> Result<Argument<'_>> {
        Ok(self.get(binding.binding as usize).copied().unwrap_or(Argument::Unused))
    }
}

impl Argument<'_> {
    #[cold]
    pub(super) fn mismatch(self, expected: &str) -> Error {
        error!(InvalidArgument, "expected {expected}, got {self}")
    }
}

impl fmt::Display for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Unused => f.write_str("nothing"),
            Argument::Buffer(slice) | Argument::View { slice, .. } => slice.fmt(f),
            Argument::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Argument::Plain(value) => value.fmt(f),
            Argument::DeviceTexture(_) => f.write_str("a DeviceTexture"),
            Argument::AppTexture(texture) => texture.fmt(f),
            Argument::Sampler(_) => f.write_str("a sampler"),
        }
    }
}
