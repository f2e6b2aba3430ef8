//! Comparing buffers on the GPU, so that large results never cross to the host.

use super::Tolerance;
use super::words::{WordKernel, pieces};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::kernel::Argument;
use crate::memory::Region;
use crate::runtime::{Op, Private, Runtime};
use bytemuck::{Pod, Zeroable, bytes_of};
use std::rc::Rc;

const WGSL: &str = include_str!("compare.wgsl");
const COUNT_EXPONENTS: WordKernel = WordKernel { text: WGSL, entry_point: "count_exponents" };
const COUNT_DIFFERENCES: WordKernel = WordKernel { text: WGSL, entry_point: "count_differences" };

/// One result of one replay.
pub struct Output {
    /// Keeps `words` alive.
    memory: Rc<Private>,
    pub words: Slice,
    pub dtype: DType,
    pub elements: u64,
    /// A difference that is allowed on top of the tolerance.
    slack: f32,
}

impl Output {
    /// The part of `memory` that stands where `region` does in its own allocation.
    pub fn of(memory: &Rc<Private>, region: &Region) -> Output {
        let (dtype, elements) = (region.dtype, region.bytes / region.dtype.size());
        Output { memory: memory.clone(), words: memory.words_at(region), dtype, elements, slack: 0.0 }
    }

    /// Only buffers can be compared, so this copies a texture, as it is now, into one.
    pub fn in_buffer(self, runtime: &Runtime) -> Result<Output> {
        let Some(info) = runtime.texture_info(self.words.handle) else { return Ok(self) };
        let memory = runtime.allocate_private(self.words.byte_length(), false)?;
        let to = memory.region();
        let from = Region { allocation: self.memory.allocation, ..to.clone() };
        runtime.bind(vec![Op::Copy { from, to }]).commit()?;
        // Where a float is stored as a normalised integer, rounding may fall either way, by one step.
        let slack = if info.format.contains("norm") && self.dtype != DType::U32 { 1.0 } else { 0.0 };
        Ok(Output { words: memory.slice, memory: memory.into(), slack, ..self })
    }
}

/// As in `compare.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Comparing {
    dtype: u32,
    elements: u32,
    tolerance: f32,
    slack: f32,
}

/// Says how `outputs` differ from those of the reference, if they do.
pub async fn difference(
    runtime: &Runtime,
    reference: &[Output],
    outputs: &[Output],
    tolerance: Tolerance,
) -> Result<Option<String>> {
    let shape = |output: &Output| (output.dtype, output.elements);
    if !reference.iter().map(shape).eq(outputs.iter().map(shape)) {
        return Ok(Some("it returns other buffers than the reference does, or leaves others alive".into()));
    }
    let (count, _) = runtime.privately(|| {
        let differing = runtime.allocate_private(4, true)?;
        for (expected, actual) in reference.iter().zip(outputs) {
            count_differences(runtime, expected, actual, tolerance, differing.slice)?;
        }
        runtime.read_numbers(&differing.slice)
    })?;
    let count: f64 = count.await?.iter().sum();
    Ok((count > 0.0).then(|| format!("{} of its elements differ from the reference's", count as u64)))
}

/// Adds to the one u32 in `count`.
fn count_differences(
    runtime: &Runtime,
    expected: &Output,
    actual: &Output,
    allowed: Tolerance,
    count: Slice,
) -> Result<()> {
    let Output { dtype, slack, .. } = *expected;
    let tolerance = match (allowed, dtype) {
        (Tolerance::Relative(tolerance), _) => tolerance.min(1e30) as f32,
        (_, DType::F32) => 1e-4,
        (_, DType::F16) => 4e-3,
        _ => 0.0,
    };
    let exponents = runtime.allocate_private(256 * 4, true)?;
    let launch = |kernel: WordKernel| {
        pieces(runtime, expected.words.length).try_for_each(|(start, length)| {
            let lanes = 4 / dtype.size();
            let elements = (expected.elements - start * lanes).min(length * lanes) as u32;
            let comparing = Comparing { dtype: dtype as u32, elements, tolerance, slack };
            let arguments = [
                Argument::Bytes(bytes_of(&comparing)),
                Argument::Buffer(expected.words.view(start, Some(length))?),
                Argument::Buffer(actual.words.view(start, Some(length))?),
                Argument::Buffer(exponents.slice),
                Argument::Buffer(count),
            ];
            kernel.launch(runtime, length, &arguments)
        })
    };
    if tolerance > 0.0 {
        launch(COUNT_EXPONENTS)?;
    }
    launch(COUNT_DIFFERENCES)
}
