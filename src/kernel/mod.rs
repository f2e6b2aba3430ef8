//! Modules, kernels, their pipelines, and the checks on a launch.

mod argument;
mod binding_limits;
mod check;
mod copies;
mod filtering;
mod grid;
mod launch;
mod library;
mod module;
mod program;
mod support;
mod textures;
mod video;

pub use argument::{Argument, Arguments};
pub(crate) use binding_limits::{alignment, lead_in};
pub use grid::{CheckedGrid, CountedGrid, Grid};
pub use launch::{BufferUse, Launch, Operand};
pub(crate) use library::Library;
pub use library::{Generated, KernelOptions};
pub use module::{Module, Origin, Pasted};
pub use program::{Kernel, Program, Variant};
