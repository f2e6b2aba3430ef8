//! Launching the tuner's own kernels, which treat buffers of any size and dtype as words.

use crate::command::UnwrittenLoads;
use crate::device::Limit;
use crate::error::Result;
use crate::kernel::{Argument, Generated, Grid};
use crate::runtime::Runtime;

/// As in the WGSL.
const WORKGROUP_SIZE: u64 = 64;
const WORDS_FOR_THREAD: u64 = 16;
/// The kernels loop over the words that a grid of this size does not cover.
const MOST_WORKGROUPS: u64 = 4096;
/// The kernels count elements in u32, and a word holds up to four.
const MOST_WORDS_IN_PIECE: u64 = 1 << 25;

/// An entry point of the tuner's WGSL. No two have the same name.
pub struct WordKernel {
    pub text: &'static str,
    pub entry_point: &'static str,
}

/// Tells these kernels from the built-ins' in the cache.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(&'static str);

impl WordKernel {
    pub fn launch(&self, runtime: &Runtime, words: u64, arguments: &[Argument]) -> Result<()> {
        let WordKernel { text, entry_point: label } = *self;
        // Two outputs are compared whole, also where the app's kernel has written neither.
        let generate = || {
            Ok(Generated {
                label,
                text: text.into(),
                entry_point: Some(label),
                unwritten_loads: UnwrittenLoads::AreHarmless,
                ..Generated::default()
            })
        };
        let workgroups = words.div_ceil(WORKGROUP_SIZE * WORDS_FOR_THREAD).min(MOST_WORKGROUPS);
        runtime.launch(
            &runtime.generated_kernel(&Key(label), generate)?,
            arguments,
            Grid::Workgroups([workgroups, 1, 1]),
        )
    }
}

/// Cuts that many words into pieces that can be bound, and gives the start and the length of each.
pub fn pieces(runtime: &Runtime, words: u64) -> impl Iterator<Item = (u64, u64)> + use<> {
    let most = (runtime.properties().limits[Limit::StorageBindingSize] / 4).clamp(1, MOST_WORDS_IN_PIECE);
    (0..words.div_ceil(most)).map(move |piece| (piece * most, most.min(words - piece * most)))
}
