//! Sluice: a GPU compute runtime for browsers. `docs/architecture.md` explains the layers.
//!
//! The product is the npm package. What is `pub` here is so only for this project's own tests, and may change freely.

#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the wasm build has `js/`, the main caller"))]

#[cfg(feature = "cpu")]
pub mod authoring;
pub mod backend;
mod cache;
pub mod cause;
pub mod command;
pub mod data;
pub mod device;
pub mod error;
#[cfg(feature = "cpu")]
pub mod executor;
#[cfg(target_arch = "wasm32")]
mod js;
pub mod kernel;
pub mod kernel_fault;
pub mod memory;
pub mod ops;
pub mod runtime;
pub mod stream;
pub mod tune;
pub mod wgsl;
