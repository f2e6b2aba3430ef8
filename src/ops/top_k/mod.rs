//! The first k of each segment. A few are found by selection, which reads the input once. More are found by a sort,
//! before which a sieve drops most of a long input.

mod select;
mod sieve;
mod take;

use super::primitive::{segment_of, word_buffer};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use serde::Deserialize;
use smallvec::smallvec;

#[derive(Deserialize)]
pub struct TopK {
    pub x: Slice,
    pub k: u64,
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub segment: Option<u64>,
    pub smallest: bool,
}

impl Builtin for TopK {
    const NAME: &'static str = "topK";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let TopK { x, k, options } = self;
        word_buffer(context, "x", &x)?;
        let segment = segment_of(&x, options.segment)?;
        if k > segment {
            fail!(InvalidArgument, "k: expected at most {segment}, the elements to choose from, got {k}");
        }
        let segments = x.length.checked_div(segment).unwrap_or(0);
        let (values, indices) = (context.empty(x.dtype, segments * k)?, context.empty(DType::U32, segments * k)?);
        let problem = Problem { x, k, segment, segments, is_descending: !options.smallest, values, indices };
        match values.length {
            0 => {}
            _ if select::suits(context.device(), segment, k) => select::first_k(context, &problem)?,
            _ if segments == 1 && sieve::is_worthwhile(segment, k) => sieve::first_k(context, &problem)?,
            _ => take::first_k(context, &problem)?,
        }
        Ok(smallvec![values, indices])
    }
}

/// A call that has passed its checks.
struct Problem {
    x: Slice,
    k: u64,
    segment: u64,
    segments: u64,
    is_descending: bool,
    values: Slice,
    indices: Slice,
}
