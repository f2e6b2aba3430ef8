//! The wasm exports. Only the TypeScript in `face/` and `tools/` calls them.
//!
//! What the face itself knows, such as an id, is a typed parameter. What the app gave may be anything, so it arrives
//! through the `Channel`, and the export reads it into a typed struct at once. No export throws: it hands its error to
//! the `Host`. So the face can tell that any exception means that this wasm instance is broken.

#[cfg(feature = "cpu")]
mod authoring;
#[cfg(not(feature = "cpu"))]
mod browser_device;
mod buffers;
mod builtins;
mod channel;
#[cfg(feature = "cpu")]
mod cpu_device;
mod decode;
mod graphs;
mod held_frame;
mod host;
mod kernels;
mod launch;
mod lifecycle;
mod load;
mod options;
mod panic;
mod sharing;
mod stand_in;
mod textures;
mod trace;
mod tuning;

use crate::device::Profile;
use crate::runtime::Runtime;
use crate::tune::Tuner;
#[cfg(not(feature = "cpu"))]
use browser_device::{DeviceFacts, connect};
use channel::Channel;
#[cfg(feature = "cpu")]
use cpu_device::{CpuOptions as DeviceFacts, connect};
use host::Host;
use wasm_bindgen::prelude::*;

/// It is faster than the standard library's allocator for wasm.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// One runtime.
#[wasm_bindgen]
pub struct Core {
    host: Host,
    channel: Channel,
    runtime: Runtime,
    tuner: Tuner,
    /// It applies to each new device too.
    profile: Option<Profile>,
}
