//! Sums, extremes and their indices, for each segment. One kernel serves every length and every pass.

mod host;
mod pass;

pub(super) use pass::Pass;

use super::primitive::Threads::{self, InSubgroups, Portable};
use super::primitive::{Order, summed, word_buffer, workgroup_size};
use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use pass::Pick;
use serde::Deserialize;
use smallvec::smallvec;

/// One workgroup gets through a segment this long in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

#[derive(Clone, Deserialize)]
pub struct Reduce {
    pub x: Slice,
    pub op: Operation,
    pub options: Options,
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

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub label: Option<String>,
    pub segment: Option<u64>,
}

impl Builtin for Reduce {
    const NAME: &'static str = "reduce";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Reduce { x, op, options } = self;
        word_buffer(context, "x", &x)?;
        let segment = options.segment.unwrap_or(x.length);
        if !x.length.is_multiple_of(segment) {
            fail!(InvalidArgument, "segment: expected a divisor of the length {}, got {segment}", x.length);
        }
        let wants_index = matches!(op, Operation::Argmin | Operation::Argmax);
        let pick = (op != Operation::Sum).then(|| Pick {
            order: Order::new(x.dtype, matches!(op, Operation::Max | Operation::Argmax)).with_nan_first(),
            wants_index,
            // The two zeros are equal, so the first has the index. As a value, min prefers -0 and max +0.
            same_as_zero: if wants_index && x.dtype == DType::F32 { (-0.0_f32).to_bits() } else { 0 },
        });
        if x.length == 0 {
            if pick.is_some() {
                fail!(InvalidArgument, "x: an empty buffer has no {}", format!("{op:?}").to_ascii_lowercase());
            }
            // With no `segment` there is one empty segment, whose sum is 0. With one, there are no segments.
            return Ok(smallvec![context.zeros(x.dtype, (segment == 0).into())?]);
        }
        let result = context.empty(if wants_index { DType::U32 } else { x.dtype }, x.length / segment)?;
        let problem = Problem { x, result, segment, pick };
        let on_host = move |inputs: Vec<Vec<u8>>| Ok(vec![host::reduce(&problem, &inputs[0])?]);
        context.with_host_version(&[x], &[result], on_host, || context.run_tuned(&problem))?;
        Ok(smallvec![result])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// A call that has passed its checks.
#[derive(Clone, Copy)]
struct Problem {
    x: Slice,
    result: Slice,
    segment: u64,
    /// None for a sum.
    pick: Option<Pick>,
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

    fn launch(&self, context: &Context, &Config { per_thread, threads }: &Config) -> Result<()> {
        let bound = |slice: Slice| if self.pick.is_some() { slice.words() } else { summed(slice) };
        // A pick passes on each winner's index as well as its value.
        let words_per_partial = if self.pick.is_some() { 2 } else { 1 };
        let (mut x, mut segment) = (bound(self.x), self.segment);
        loop {
            let part = if segment <= LONGEST_UNCUT { segment } else { per_thread * workgroup_size(context.device()) };
            let pass = Pass { segments: self.result.length, segment, part, per_thread, threads };
            if pass.parts() == 1 {
                return pass.launch(context, self.pick, x, bound(self.result));
            }
            let partials = context.empty(x.dtype, pass.outputs() * words_per_partial)?;
            pass.launch(context, self.pick, x, partials)?;
            (x, segment) = (partials, pass.parts());
        }
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: DType::I32, offset: 0, length: 3000 };
    let sum = Problem { x, result: Slice { length: 3, ..x }, segment: 1000, pick: None };
    assert_eq!([sum.key(), Problem { pick: Some(Pick::default()), ..sum }.key()], ["u32 4 1024", "pick 4 1024"]);
    assert_eq!(Reduce::configs()[3..5], [r#"{"perThread":128}"#, r#"{"perThread":16,"subgroups":true}"#]);
}
