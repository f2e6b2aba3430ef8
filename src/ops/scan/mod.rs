//! Prefix sums, minima and maxima, as reduce-then-scan: two launches at any length, in which floats are always added in
//! the same order. Sums of integers are right in any order, and so can also take one pass, in `one_pass.rs`.

mod kernel;
mod one_pass;

use super::primitive::Threads::{InSubgroups, Portable};
use super::primitive::{Count, HostSum, Tiling, segment_of, summed, word_buffer};
use super::reduce::Pick;
use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::Slice;
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use kernel::ScanBlocks;
use serde::Deserialize;
use smallvec::smallvec;

/// For calls that are not tuned, and those that cannot take one pass.
const TILING: Tiling = Tiling::new(13, 1024, Portable);
/// A shorter input is still in the cache for a second pass.
const SHORTEST_FOR_ONE_PASS: u64 = 1 << 22;

#[derive(Clone, Deserialize)]
pub struct Scan {
    pub x: Slice,
    pub options: Options,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub label: Option<String>,
    pub exclusive: bool,
    pub out: Option<Slice>,
    pub op: Option<Operation>,
    pub segment: Option<u64>,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Sum,
    Min,
    Max,
}

impl Builtin for Scan {
    const NAME: &'static str = "scan";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Scan { x, options } = self;
        let from = word_buffer(context, "x", &x)?;
        let count = options.count.checked(context)?;
        let segment = count.excludes("segment", options.segment).and(segment_of(&x, options.segment))?;
        let (out, overlap) = match options.out {
            None => (count.result(context, x.dtype, x.length)?, Overlap::None),
            Some(out) => match word_buffer(context, "out", &out)? {
                to if !to.overlaps(&from) => (out, Overlap::None),
                to if to.is_same_range(&from) => (out, Overlap::Exact),
                _ => (out, Overlap::Shifted),
            },
        };
        if (out.dtype, out.length) != (x.dtype, x.length) {
            fail!(InvalidArgument, "out: expected {x}, got {out}");
        }
        count.check_apart(context, "out", &out)?;
        let pick =
            options.op.filter(|op| *op != Operation::Sum).map(|op| Pick::new(x.dtype, op == Operation::Max, false));
        let problem = Problem { x, out, overlap, segment, count, pick, is_exclusive: options.exclusive };
        match x.length {
            0 => {}
            length if pick.is_some() || segment < length || count.is_given() => {
                context.all_or_nothing(|| problem.launch(context, &Config::TwoPasses(TILING)))?;
            }
            _ => {
                let on_host = move |buffers| Ok(problem.on_host(buffers));
                context.with_host_version(&[x], &[out], on_host, || context.run_tuned(&problem))?;
            }
        }
        Ok(smallvec![out])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// Inclusive sums of u32 in place, as a step of another built-in.
pub(super) fn sum_in_place(context: &Context, out: Slice) -> Result<()> {
    let scan =
        ScanBlocks { x: None, out, segment: out.length, count: Count::default(), pick: None, is_exclusive: false };
    scan.launch(context, &TILING)
}

/// A call that has passed its checks.
#[derive(Clone, Copy)]
struct Problem {
    x: Slice,
    out: Slice,
    overlap: Overlap,
    segment: u64,
    count: Count,
    /// None for a sum.
    pick: Option<Pick>,
    is_exclusive: bool,
}

/// How `out` lies to `x`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overlap {
    None,
    Exact,
    Shifted,
}

impl Problem {
    /// A workgroup may have to read an earlier tile, which in place would be overwritten meanwhile.
    fn suits_one_pass(&self) -> bool {
        self.overlap == Overlap::None && !self.x.dtype.is_float()
    }

    /// Turns the bytes of `x` into those of `out`.
    fn on_host(&self, mut buffers: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let mut sum = HostSum::default();
        for word in buffers[0].as_chunks_mut().0 {
            let before = sum.word(self.x.dtype);
            sum.add(*word);
            *word = if self.is_exclusive { before } else { sum.word(self.x.dtype) };
        }
        buffers
    }
}

enum Config {
    TwoPasses(Tiling),
    /// Only for a plain sum of integers.
    OnePass,
}

impl Tuned for Problem {
    const NAME: &'static str = Scan::NAME;
    type Config = Config;
    /// `scan.wgsl` wants an odd number of items. Each workgroup adds up the totals of all the blocks before its own,
    /// so there must be few blocks.
    const CONFIGS: &'static [Config] = &[
        Config::TwoPasses(TILING),
        Config::TwoPasses(Tiling::new(13, 256, Portable)),
        Config::TwoPasses(Tiling::new(13, 2048, Portable)),
        Config::TwoPasses(Tiling::new(9, 1024, Portable)),
        Config::TwoPasses(Tiling::new(13, 1024, InSubgroups)),
        Config::OnePass,
    ];

    fn describe(config: &Config) -> String {
        match config {
            Config::TwoPasses(tiling) => tiling.describe(),
            Config::OnePass => r#"{"onePass":true}"#.into(),
        }
    }

    fn key(&self) -> String {
        key(&[Name(summed(self.x).dtype.name()), Size(self.x.length)])
    }

    fn preferred(&self, device: &Properties) -> usize {
        // One pass is right on any scheduler, but fast only where workgroups start in order and keep running.
        let is_orderly = device.is_desktop_gpu() && !device.is_cpu();
        let is_worthwhile = is_orderly && self.x.length >= SHORTEST_FOR_ONE_PASS && self.suits_one_pass();
        if is_worthwhile { Self::CONFIGS.len() - 1 } else { 0 }
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        match config {
            Config::TwoPasses(tiling) => tiling.threads.suit(device),
            Config::OnePass => self.suits_one_pass(),
        }
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let tiling = match config {
            Config::TwoPasses(tiling) => tiling,
            Config::OnePass if self.suits_one_pass() => {
                return one_pass::launch(context, self.x.words(), self.out.words(), self.is_exclusive);
            }
            // Calls in place share their key with others, and a winner that failed on one would be dropped for all.
            Config::OnePass => &TILING,
        };
        let Problem { segment, count, pick, is_exclusive, .. } = *self;
        let [x, out] = [self.x, self.out].map(|slice| if pick.is_some() { slice.words() } else { summed(slice) });
        let x = match self.overlap {
            Overlap::None => Some(x),
            Overlap::Exact => None,
            // One workgroup would overwrite what another has yet to read, so the input moves first. It can move to `out`
            // only if all of that is to be overwritten.
            Overlap::Shifted => {
                let moved = count.is_given().then(|| context.empty(x.dtype, x.length)).transpose()?;
                context.copy(&x, &moved.unwrap_or(out))?;
                moved
            }
        };
        ScanBlocks { x, out, segment, count, pick, is_exclusive }.launch(context, tiling)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: crate::data::DType::F32, offset: 0, length: 3000 };
    let (overlap, count) = (Overlap::Exact, Count::default());
    assert_eq!(Problem { x, out: x, overlap, segment: 3000, count, pick: None, is_exclusive: true }.key(), "f32 4096");
    assert_eq!(
        Scan::configs()[3..6],
        [r#"{"items":9,"blocks":1024}"#, r#"{"items":13,"blocks":1024,"subgroups":true}"#, r#"{"onePass":true}"#]
    );
}
