//! Test data, made on the GPU.

use super::words::{WordKernel, pieces};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::kernel::Argument;
use crate::runtime::Runtime;
use bytemuck::{Pod, Zeroable, bytes_of};

const SEED: WordKernel = WordKernel { text: include_str!("seed.wgsl"), entry_point: "seed" };
/// Sorted words rise to just below this, which is still a finite number as an f32.
const SORTED_END: u64 = 0x7f00_0000;

/// The kinds of data, numbered as in `seed.wgsl`.
#[derive(Clone, Copy)]
pub enum Data {
    /// For the app's kernels: floats in [0.25, 1), and integers from 1 to 64, which do no harm as counts or indices.
    Harmless,
    /// Floats in [0.25, 1), and integers with any bits.
    Random,
    /// A few distinct values, among them zero and the extremes.
    Ties,
    /// Many values of both signs, and no NaN.
    Signed,
    Sorted,
}

impl Data {
    /// A built-in must be right on each of these to win.
    pub const FOR_BUILTINS: [Data; 4] = [Data::Ties, Data::Signed, Data::Sorted, Data::Random];

    pub fn description(self) -> &'static str {
        match self {
            Data::Harmless | Data::Random => "random data",
            Data::Ties => "data with many ties",
            Data::Signed => "data of both signs",
            Data::Sorted => "sorted data",
        }
    }
}

/// As in `seed.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Seeding {
    dtype: u32,
    kind: u32,
    salt: u32,
    start: u32,
    step: u32,
}

/// Fills `words`, or all of a texture, with elements of `dtype`. Buffers that are seeded from different `stream`s get
/// different numbers.
pub fn seed(runtime: &Runtime, words: Slice, dtype: DType, data: Data, stream: usize) -> Result<()> {
    if let Some(info) = runtime.texture_info(words.handle) {
        let texels = runtime.allocate_private(info.byte_length(), false)?;
        seed(runtime, texels.slice, info.texel().dtype, data, stream)?;
        return runtime.copy_texels(&texels.bytes(info.byte_length()), &words, 0);
    }
    let salt = (stream as u32).wrapping_mul(0x9e37_79b9);
    let step = (SORTED_END / words.length.max(1)) as u32;
    pieces(runtime, words.length).try_for_each(|(start, length)| {
        let seeding = Seeding { dtype: dtype as u32, kind: data as u32, salt, start: start as u32, step };
        let piece = words.view(start, Some(length))?;
        SEED.launch(runtime, length, &[Argument::Bytes(bytes_of(&seeding)), Argument::Buffer(piece)])
    })
}
