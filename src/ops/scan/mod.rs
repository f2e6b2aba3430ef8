//! Prefix sums, as reduce-then-scan: two launches at any length. No workgroup waits for another, and floats are
//! always added in the same order.

mod kernel;

use super::primitive::Threads::{InSubgroups, Portable};
use super::primitive::{HostSum, Tiling, summed, word_buffer, workgroup_size};
use super::reduce::Pass;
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

/// One workgroup gets through this many elements in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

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
}

impl Builtin for Scan {
    const NAME: &'static str = "scan";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Scan { x, options } = self;
        let from = word_buffer(context, "x", &x)?;
        let (out, overlap) = match options.out {
            None => (context.empty(x.dtype, x.length)?, Overlap::None),
            Some(out) => match word_buffer(context, "out", &out)? {
                to if !to.overlaps(&from) => (out, Overlap::None),
                to if to.is_same_range(&from) => (out, Overlap::Exact),
                _ => (out, Overlap::Shifted),
            },
        };
        if (out.dtype, out.length) != (x.dtype, x.length) {
            fail!(InvalidArgument, "out: expected {x}, got {out}");
        }
        if x.length > 0 {
            let problem = Problem { x, out, overlap, is_exclusive: options.exclusive };
            let on_host = move |buffers| Ok(problem.on_host(buffers));
            context.with_host_version(&[x], &[out], on_host, || context.run_tuned(&problem))?;
        }
        Ok(smallvec![out])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// A call that has passed its checks.
#[derive(Clone, Copy)]
struct Problem {
    x: Slice,
    out: Slice,
    overlap: Overlap,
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

impl Tuned for Problem {
    const NAME: &'static str = Scan::NAME;
    type Config = Tiling;
    /// `scan.wgsl` wants an odd number of items. Each workgroup adds up the totals of all the blocks before its own,
    /// so there must be few blocks.
    const CONFIGS: &'static [Tiling] = &[
        Tiling::new(13, 1024, Portable),
        Tiling::new(13, 256, Portable),
        Tiling::new(13, 2048, Portable),
        Tiling::new(9, 1024, Portable),
        Tiling::new(13, 1024, InSubgroups),
    ];

    fn describe(tiling: &Tiling) -> String {
        tiling.describe()
    }

    fn key(&self) -> String {
        key(&[Name(summed(self.x).dtype.name()), Size(self.x.length)])
    }

    fn is_promising(&self, tiling: &Tiling, device: &Properties) -> bool {
        tiling.threads.suit(device)
    }

    fn launch(&self, context: &Context, tiling: &Tiling) -> Result<()> {
        let (x, out, length) = (summed(self.x), summed(self.out), self.x.length);
        if self.overlap == Overlap::Shifted {
            // One workgroup would overwrite what another has yet to read, so move the input and scan it in place.
            context.copy(&x, &out)?;
        }
        let separate_input = (self.overlap == Overlap::None).then_some(x);
        let tile = tiling.tile(workgroup_size(context.device()));
        let block = match length {
            ..=LONGEST_UNCUT => length,
            _ => length.div_ceil(tiling.blocks * tile) * tile,
        };
        let sum_blocks = Pass { segments: 1, segment: length, part: block, per_thread: 1, threads: tiling.threads };
        let totals = context.empty(x.dtype, sum_blocks.parts())?;
        if totals.length > 1 {
            sum_blocks.launch(context, None, separate_input.unwrap_or(out), totals)?;
        }
        ScanBlocks { x: separate_input, out, totals, block, is_exclusive: self.is_exclusive }.launch(context, tiling)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: crate::data::DType::F32, offset: 0, length: 3000 };
    assert_eq!(Problem { x, out: x, overlap: Overlap::Exact, is_exclusive: true }.key(), "f32 4096");
    assert_eq!(
        Scan::configs()[3..],
        [r#"{"items":9,"blocks":1024}"#, r#"{"items":13,"blocks":1024,"subgroups":true}"#]
    );
}
