//! Sums, extremes and their indices, for each segment. One kernel serves every length and every pass.

mod host;
mod pass;
mod problem;

pub(super) use pass::{Input, Pass, Pick};

use super::primitive::{Count, any_buffer, check_apart, check_size, word_buffer};
use super::snippet::{Arguments, Form, Snippet};
use super::tuned::Tuned;
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use crate::fail;
use problem::Problem;
use serde::Deserialize;
use smallvec::smallvec;

#[derive(Deserialize)]
pub struct Reduce<'a> {
    pub x: Slice,
    pub op: Operation,
    #[serde(borrow)]
    pub options: Options<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Sum,
    Min,
    Max,
    Argmin,
    Argmax,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options<'a> {
    pub label: Option<&'a str>,
    pub segment: Option<u64>,
    pub inner: Option<u64>,
    pub map: Option<&'a str>,
    #[serde(borrow)]
    pub args: Arguments<'a>,
    pub prelude: Option<&'a str>,
    pub out: Option<Slice>,
    pub count: Count,
}

impl Builtin for Reduce<'_> {
    const NAME: &'static str = "reduce";

    fn label(&self) -> Option<&str> {
        self.options.label
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Reduce { x, op, options: Options { segment, inner, map, args, prelude, out, count, .. } } = self;
        any_buffer(context, "x", &x)?;
        let count = count.checked(context)?;
        count.excludes("segment", segment).and(count.excludes("inner", inner))?;
        let (segment, inner) = shape_of(&x, segment, inner)?;
        let (dtype, wants_index) = (x.dtype.widened(), matches!(op, Operation::Argmin | Operation::Argmax));
        let is_max = matches!(op, Operation::Max | Operation::Argmax);
        let pick = (op != Operation::Sum).then(|| Pick::new(dtype, is_max, wants_index));
        if x.length == 0 && pick.is_some() && !count.is_given() {
            fail!(InvalidArgument, "x: an empty buffer has no {}", format!("{op:?}").to_ascii_lowercase());
        }

        Snippet::check_optional("map", map, prelude, &args)?;
        let map = match map {
            Some(map) => Some(Snippet::over(context, x, Form::Value(dtype), map, prelude, args)?),
            None => (dtype != x.dtype).then(|| Snippet::widening(context, x)).transpose()?,
        };
        // With no `segment`, an empty input is `inner` empty segments. With one, it has no segments.
        let results = x.length.checked_div(segment).unwrap_or(inner);
        let result = result_for(context, out, if wants_index { DType::U32 } else { dtype }, results)?;
        if let Some(out) = &out {
            check_apart(context, ("out", out), ("x", &x)).and(count.check_apart(context, "out", out))?;
            map.iter().try_for_each(|map| map.check_apart(context, "out", out))?;
        }

        let problem = Problem { x, result, segment, inner, count, pick };
        if x.length == 0 {
            problem.reduce_nothing(context)?;
        } else if map.is_some() || inner > 1 || count.is_given() {
            // Tuning makes up its own data, which might not suit the app's expression, and would not be the real count.
            let config = &Problem::CONFIGS[problem.preferred(context.device())];
            context.all_or_nothing(|| problem.reduce(context, map.as_ref(), config))?;
        } else {
            let on_host = move |inputs: Vec<Vec<u8>>| Ok(vec![host::reduce(&problem, &inputs[0])?]);
            context.with_host_version(&[x], &[result], on_host, || context.run_tuned(&problem))?;
        }
        Ok(smallvec![result])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// Gives `segment` and `inner`.
fn shape_of(x: &Slice, segment: Option<u64>, inner: Option<u64>) -> Result<(u64, u64)> {
    let inner = inner.unwrap_or(1);
    if inner == 0 || !x.length.is_multiple_of(inner) {
        fail!(InvalidArgument, "inner: expected a divisor of the length {}, got {inner}", x.length);
    }
    let rows = x.length / inner;
    match segment.unwrap_or(rows) {
        segment if rows.is_multiple_of(segment) => Ok((segment, inner)),
        segment if inner == 1 => {
            fail!(InvalidArgument, "segment: expected a divisor of the length {rows}, got {segment}")
        }
        segment => {
            fail!(InvalidArgument, "segment: expected a divisor of {rows}, the length over inner, got {segment}")
        }
    }
}

fn result_for(context: &Context, out: Option<Slice>, dtype: DType, length: u64) -> Result<Slice> {
    let Some(out) = out else {
        return check_size(context, dtype, length).and_then(|()| context.empty(dtype, length));
    };
    word_buffer(context, "out", &out)?;
    if (out.dtype, out.length) != (dtype, length) {
        fail!(InvalidArgument, "out: expected {}, got {out}", Slice { dtype, length, ..out });
    }
    Ok(out)
}
