//! Prefix sums, minima and maxima, as reduce-then-scan: two launches at any length, in which floats are always added in
//! the same order. Sums of integers are right in any order, and so can also take one pass, in `one_pass.rs`.

mod kernel;
mod one_pass;
mod problem;

use super::primitive::{Count, segment_of, word_buffer};
use super::reduce::Pick;
use super::tuned::Tuned;
use super::{Builtin, Context, Results};
use crate::data::Slice;
use crate::error::Result;
use crate::fail;
use kernel::ScanBlocks;
use problem::{Config, Overlap, Problem, TILING};
use serde::Deserialize;
use smallvec::smallvec;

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
