//! Seeding and comparing buffers on the GPU, so that large results never cross to the host.

use super::Tolerance;
use crate::cause::Task;
use crate::data::{DType, Slice, Value};
use crate::device::Limit;
use crate::error::Result;
use crate::memory::Region;
use crate::runtime::{Private, Runtime};
use crate::wgsl::include_wgsl;
use std::rc::Rc;

/// As in the WGSL.
const WORKGROUP_SIZE: u64 = 64;
const MOST_WORKGROUPS: u64 = 4096;

pub struct Output {
    pub _memory: Rc<Private>,
    pub words: Slice,
    pub dtype: DType,
    pub elements: u64,
    /// A difference that is always allowed.
    pub slack: f64,
}

impl Output {
    pub fn of(memory: &Rc<Private>, region: &Region) -> Output {
        let (dtype, elements) = (region.dtype, region.bytes / region.dtype.size());
        Output { _memory: memory.clone(), words: memory.words_at(region), dtype, elements, slack: 0.0 }
    }
}

/// Runs an entry point of `compare.wgsl` over `words`, a bindable piece at a time. `args` gets each piece's range.
fn launch_over(
    runtime: &Runtime,
    entry_point: &str,
    words: u64,
    args: &dyn Fn(u64, u64) -> Result<Value>,
) -> Result<()> {
    let text = || include_wgsl!("compare.wgsl").into();
    let make = || {
        Ok(crate::kernel::Generated {
            label: entry_point,
            text: text(),
            entry_point: Some(entry_point),
            ..Default::default()
        })
    };
    let kernel = runtime.generated_kernel(format!("tuner {entry_point}").as_str(), make)?;
    let piece = (runtime.properties().limits[Limit::StorageBindingSize] / 4).clamp(1, 1 << 25);
    (0..words.div_ceil(piece)).try_for_each(|index| {
        let length = piece.min(words - index * piece);
        let workgroups = length.div_ceil(WORKGROUP_SIZE * 16).min(MOST_WORKGROUPS);
        let args = args(index * piece, length)?;
        let args: Vec<_> = args.fields()?.iter().map(|(name, value)| (&**name, value.clone())).collect();
        runtime.launch_with(&kernel, &args, [workgroups, 1, 1])
    })
}

/// Floats in [0.25, 1). Integers in 1 to 127, so that they are harmless as counts and indices, or if `wide` any.
pub fn seed(runtime: &Runtime, words: Slice, dtype: DType, wide: bool, stream: usize) -> Result<()> {
    launch_over(runtime, "seed", words.length, &|start, length| {
        let salt = (stream as u32).wrapping_mul(0x9e37_79b9).wrapping_add(start as u32);
        let seeding = Value::record([("dtype", (dtype as u32).into()), ("wide", wide.into()), ("salt", salt.into())]);
        Ok(Value::record([("seeding", seeding), ("seeded", words.view(start, Some(length))?.into())]))
    })
}

pub enum Comparison {
    Unlike(String),
    /// The number of elements that differ.
    Counting(Task<Result<Vec<f64>>>),
}

impl Comparison {
    pub fn start(
        runtime: &Runtime,
        reference: &[Output],
        outputs: &[Output],
        tolerance: Tolerance,
    ) -> Result<Comparison> {
        let is_alike = |(a, b): (&Output, &Output)| (a.dtype, a.elements) == (b.dtype, b.elements);
        if reference.len() != outputs.len() || !reference.iter().zip(outputs).all(is_alike) {
            return Ok(Comparison::Unlike("it returns other buffers than the reference does".into()));
        }
        let (count, _) = runtime.privately(|| {
            let differing = runtime.allocate_private(4, true)?;
            for (expected, actual) in reference.iter().zip(outputs) {
                count_differences(runtime, expected, actual, tolerance, differing.slice)?;
            }
            runtime.read_numbers(&differing.slice)
        })?;
        Ok(Comparison::Counting(count))
    }

    pub async fn difference(self) -> Result<Option<String>> {
        match self {
            Comparison::Unlike(reason) => Ok(Some(reason)),
            Comparison::Counting(count) => {
                let count = count.await?.iter().sum::<f64>() as u64;
                Ok((count > 0).then(|| format!("{count} of its elements differ from the reference's")))
            }
        }
    }
}

fn count_differences(
    runtime: &Runtime,
    expected: &Output,
    actual: &Output,
    allowed: Tolerance,
    count: Slice,
) -> Result<()> {
    let tolerance = match (allowed, expected.dtype) {
        (Tolerance::Relative(tolerance), _) => tolerance.min(1e30),
        (_, DType::F32) => 1e-4,
        (_, DType::F16) => 4e-3,
        _ => 0.0,
    };
    let exponents = runtime.allocate_private(256 * 4, true)?;
    let args = |start: u64, length| {
        let lanes = 4 / expected.dtype.size();
        let comparing = Value::record([
            ("dtype", (expected.dtype as u32).into()),
            ("elements", (expected.elements - start * lanes).min(length * lanes).into()),
            ("tolerance", tolerance.into()),
            ("slack", expected.slack.into()),
        ]);
        Ok(Value::record([
            ("comparing", comparing),
            ("expected", expected.words.view(start, Some(length))?.into()),
            ("actual", actual.words.view(start, Some(length))?.into()),
            ("exponents", exponents.slice.into()),
            ("differing", count.into()),
        ]))
    };
    if tolerance > 0.0 {
        launch_over(runtime, "count_exponents", expected.words.length, &args)?;
    }
    launch_over(runtime, "count_differences", expected.words.length, &args)
}
