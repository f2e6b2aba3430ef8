//! The runtime on a dry device: against a model, under faults, and in its use of memory and submits.
#![cfg(not(target_arch = "wasm32"))]

mod device;
mod faults;
mod flush;
mod model;
mod pool;
mod program;
mod refused_uploads;
mod rig;
mod sequences;
