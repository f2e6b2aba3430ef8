//! Modules, kernels, their pipelines, and the checks on a launch.

mod foreign;
mod grid;
mod launch;
mod library;
mod program;

pub use grid::{Grid, dimensions};
pub use launch::{Argument, Launch, alignment};
pub use library::Library;
pub use program::{Kernel, Module, Program, Variant, size_limit};
