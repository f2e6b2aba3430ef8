//! Sluice: a GPU compute runtime for browsers. `docs/architecture.md` explains the layers.

pub mod backend;
mod cache;
pub mod cause;
mod collect;
pub mod command;
pub mod data;
pub mod device;
pub mod error;
#[cfg(target_arch = "wasm32")]
mod js;
pub mod kernel;
pub mod memory;
pub mod ops;
pub mod runtime;
pub mod stream;
mod text;
pub mod tune;
pub mod wgsl;
