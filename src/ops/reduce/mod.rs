//! Sums, extremes and their indices, for each segment. One kernel serves every length and every pass.

mod host;
mod pass;

pub use pass::Pass;

use super::builtin::{Builtin, run_tuned};
use super::primitive::Threads::{self, InSubgroups, Portable};
use super::primitive::{Order, THREADS, summed, word_buffer};
use crate::data::{DType, Slice, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::tune::{Tuner, bucket};
use pass::Pick;

const OPS: [&str; 5] = ["sum", "min", "max", "argmin", "argmax"];
/// One workgroup gets through a segment this long in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

#[derive(Clone, Copy)]
pub struct Reduce {
    x: Slice,
    result: Slice,
    segment: u64,
    /// None for a sum.
    pick: Option<Pick>,
}

pub struct Config {
    per_thread: u64,
    threads: Threads,
}

pub fn reduce(tuner: &Tuner, x: &Value, op: &Value, options: &Value) -> Result<Slice> {
    let runtime = &tuner.runtime;
    let x = word_buffer(runtime, "x", x)?;
    let op = OPS[op.one_of(&OPS).map_err(|error| error.within(format_args!("op")))?];
    options.allow_only(&["segment"])?;
    let segment = options.optional("segment", Value::count)?.unwrap_or(x.length);
    if !x.length.is_multiple_of(segment) {
        fail!(InvalidArgument, "segment: expected a divisor of the length {}, got {segment}", x.length);
    }
    let wants_index = op.starts_with("arg");
    let pick = (op != "sum").then(|| Pick {
        order: Order::new(x.dtype, op.ends_with("max")).with_nan_first(),
        wants_index,
        // The two zeros are equal, so the first has the index. As a value, min prefers -0 and max +0.
        same_as_zero: if wants_index && x.dtype == DType::F32 { (-0.0_f32).to_bits() } else { 0 },
    });
    if x.length == 0 {
        if pick.is_some() {
            fail!(InvalidArgument, "x: an empty buffer has no {op}");
        }
        return runtime.allocate(x.dtype, (segment == 0).into(), true);
    }
    let result = runtime.allocate(if wants_index { DType::U32 } else { x.dtype }, x.length / segment, false)?;
    let call = Reduce { x, result, segment, pick };
    let on_host = move |inputs: Vec<Vec<u8>>| Ok(vec![host::reduce(&call, &inputs[0])?]);
    runtime.with_host_version(&[x], &[result], on_host, &mut || run_tuned(tuner, &call))?;
    Ok(result)
}

impl Builtin for Reduce {
    const NAME: &'static str = "reduce";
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
        format!(r#"{{"perThread":{per_thread}{}"#, threads.describe())
    }

    fn key(&self) -> String {
        let kind = if self.pick.is_some() { "pick" } else { summed(self.x).dtype.name() };
        Key::new(kind).number(bucket(self.result.length)).number(bucket(self.segment)).0
    }

    fn preferred(&self, _runtime: &Runtime) -> usize {
        if self.x.length > 1 << 22 { 2 } else { 0 }
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        config.threads.suit(device)
    }

    fn launch(&self, runtime: &Runtime, &Config { per_thread, threads }: &Config) -> Result<()> {
        let bound = |slice: Slice| if self.pick.is_some() { slice.words() } else { summed(slice) };
        let (mut x, mut segment) = (bound(self.x), self.segment);
        loop {
            let part = if segment <= LONGEST_UNCUT { segment } else { per_thread * THREADS };
            let pass = Pass { segments: self.result.length, segment, part, per_thread, threads };
            if pass.parts() == 1 {
                return pass.launch(runtime, self.pick, x, bound(self.result));
            }
            let partials = runtime.allocate(x.dtype, pass.outputs() << u32::from(self.pick.is_some()), false)?;
            pass.launch(runtime, self.pick, x, partials)?;
            (x, segment) = (partials, pass.parts());
        }
    }
}
