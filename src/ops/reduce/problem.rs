//! A checked reduction: its passes, and the choice of its configuration.

use super::{Input, Pass, Pick, Reduce};
use crate::data::Slice;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::Threads::{self, InSubgroups, Portable};
use crate::ops::primitive::{Count, summed, workgroup_size};
use crate::ops::snippet::Snippet;
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// One workgroup gets through a segment this long in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;
/// Untuned, a thread takes 16 elements of an input up to this long, and 64 of a longer one.
const LONGEST_FOR_SHORT_SHARES: u64 = 1 << 22;

/// A call that has passed its checks.
#[derive(Clone, Copy)]
pub struct Problem {
    pub x: Slice,
    pub result: Slice,
    pub segment: u64,
    pub inner: u64,
    pub count: Count,
    /// None for a sum.
    pub pick: Option<Pick>,
}

impl Problem {
    pub fn reduce(
        &self,
        context: &Context,
        map: Option<&Snippet>,
        &Config { per_thread, threads }: &Config,
    ) -> Result<()> {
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
    pub fn reduce_nothing(&self, context: &Context) -> Result<()> {
        let zeros = context.zeros(self.result.dtype, self.result.length)?;
        if self.pick.is_none() {
            return context.copy(&zeros, &self.result);
        }
        Problem { x: zeros, segment: 1, count: Count(Some(zeros.words())), ..*self }
            .launch(context, &Problem::CONFIGS[0])
    }
}

pub struct Config {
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
        if self.x.length > LONGEST_FOR_SHORT_SHARES { 2 } else { 0 }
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
    let x = Slice { handle: crate::data::HandleId(0), dtype: crate::data::DType::I32, offset: 0, length: 3000 };
    let sum =
        Problem { x, result: Slice { length: 3, ..x }, segment: 1000, inner: 1, count: Count::default(), pick: None };
    assert_eq!([sum.key(), Problem { pick: Some(Pick::default()), ..sum }.key()], ["u32 4 1024", "pick 4 1024"]);
    assert_eq!(Reduce::configs()[3..5], [r#"{"perThread":128}"#, r#"{"perThread":16,"subgroups":true}"#]);
}
