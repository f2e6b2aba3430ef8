//! Sums, extremes and their indices, for each segment. One kernel serves every length and every pass.

mod host;
mod pass;

pub(super) use pass::{Input, Pass, Pick};

use super::primitive::Threads::{self, InSubgroups, Portable};
use super::primitive::{Count, any_buffer, check_apart, check_size, summed, word_buffer, workgroup_size};
use super::snippet::{Arguments, Form, Snippet};
use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use serde::Deserialize;
use smallvec::smallvec;

/// One workgroup gets through a segment this long in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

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

/// A call that has passed its checks.
#[derive(Clone, Copy)]
struct Problem {
    x: Slice,
    result: Slice,
    segment: u64,
    inner: u64,
    count: Count,
    /// None for a sum.
    pick: Option<Pick>,
}

impl Problem {
    fn reduce(&self, context: &Context, map: Option<&Snippet>, &Config { per_thread, threads }: &Config) -> Result<()> {
        let bound = |slice: Slice| if self.pick.is_some() { slice.words() } else { summed(slice) };
        // A pick passes on each winner's index as well as its value.
        let words_per_partial = if self.pick.is_some() { 2 } else { 1 };
        let Problem { result, mut segment, inner, mut count, .. } = *self;
        let (mut input, result) = (map.map_or(Input::Buffer(bound(self.x)), Input::Mapped), bound(result));
        let workgroup_size = workgroup_size(context.device());
        let lanes = Pass::most_lanes(inner, workgroup_size);
        loop {
            let part = if segment <= LONGEST_UNCUT * lanes / workgroup_size { segment } else { per_thread * lanes };
            let pass = Pass { segments: result.length, inner, count, segment, part, per_thread, threads };
            if pass.parts() == 1 {
                return pass.launch(context, self.pick, input, result);
            }
            let partials = context.empty(result.dtype, pass.outputs() * words_per_partial)?;
            pass.launch(context, self.pick, input, partials)?;
            (input, segment, count) = (Input::Buffer(partials), pass.parts(), Count::default());
        }
    }

    /// An empty buffer cannot be bound. So a pick runs on one element, with a count of 0.
    fn reduce_nothing(&self, context: &Context) -> Result<()> {
        let zeros = context.zeros(self.result.dtype, self.result.length)?;
        if self.pick.is_none() {
            return context.copy(&zeros, &self.result);
        }
        Problem { x: zeros, segment: 1, count: Count(Some(zeros.words())), ..*self }
            .launch(context, &Problem::CONFIGS[0])
    }
}

struct Config {
    per_thread: u64,
    threads: Threads,
}

impl Tuned for Problem {
    const NAME: &'static str = Reduce::NAME;
    type Config = Config;
    const CONFIGS: &'static [Config] = &[
        Config { per_thread: 16, threads: Portable },
        Config { per_thread: 32, threads: Portable },
        Config { per_thread: 64, threads: Portable },
        Config { per_thread: 128, threads: Portable },
        Config { per_thread: 16, threads: InSubgroups },
        Config { per_thread: 64, threads: InSubgroups },
    ];

    fn describe(Config { per_thread, threads }: &Config) -> String {
        format!(r#"{{"perThread":{per_thread}{}}}"#, threads.json_field())
    }

    fn key(&self) -> String {
        let kind = if self.pick.is_some() { "pick" } else { summed(self.x).dtype.name() };
        key(&[Name(kind), Size(self.result.length), Size(self.segment)])
    }

    fn preferred(&self, _: &Properties) -> usize {
        if self.x.length > 1 << 22 { 2 } else { 0 }
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        config.threads.suit(device)
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        self.reduce(context, None, config)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: DType::I32, offset: 0, length: 3000 };
    let sum =
        Problem { x, result: Slice { length: 3, ..x }, segment: 1000, inner: 1, count: Count::default(), pick: None };
    assert_eq!([sum.key(), Problem { pick: Some(Pick::default()), ..sum }.key()], ["u32 4 1024", "pick 4 1024"]);
    assert_eq!(Reduce::configs()[3..5], [r#"{"perThread":128}"#, r#"{"perThread":16,"subgroups":true}"#]);
}
