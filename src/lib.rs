//! Sluice: a GPU compute runtime for browsers. `docs/architecture.md` explains the layers.

pub mod data;
pub mod error;
pub mod wgsl;
