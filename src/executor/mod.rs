//! Runs WGSL compute kernels on the host, and names their faults.
//!
//! A kernel goes through three stages:
//!
//! 1. `source/` has naga parse and validate the text.
//! 2. `lower/` turns one entry point into a `Program`: a flat list of instructions on 32-bit scalars.
//! 3. `run/` executes that for each workgroup. All threads of a workgroup take each instruction together, as on a GPU.
//!    So an instruction is decoded once for hundreds of threads, and a barrier needs no coroutines.
//!
//! ```text
//! let source = Rc::new(Source::read(text, &shader)?);
//! let program = Rc::new(lower(&source, &pipeline_spec, &settings)?);
//! let mut launch = Launch::new(label, program, settings);
//! launch.dispatch(&mut resources, grid)?;
//! let (prints, outcome) = launch.finish();
//! ```

mod lower;
mod program;
mod room;
mod run;
mod settings;
mod source;

pub use lower::lower;
pub use program::Program;
pub use room::{check_room, zeroed};
pub use run::{Grid, Launch, Memory, Print, Resource, Texture, UNWRITTEN, Window};
pub use settings::{Checks, Settings};
pub use source::{LANGUAGE_FEATURES, Source, live_expressions, with_live_uses};
pub(crate) use source::{LiveComments, validate_text};
