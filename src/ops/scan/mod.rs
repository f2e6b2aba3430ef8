//! Prefix sums, as reduce-then-scan: two launches at any length. No workgroup waits for another, and floats are
//! always added in the same order.

use super::builtin::{Builtin, run_tuned};
use super::primitive::Threads::{InSubgroups, Portable};
use super::primitive::{HostSum, Tiling, parameters, summed, word_buffer};
use super::reduce::Pass;
use crate::data::{Slice, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::tune::{Tuner, bucket};
use crate::wgsl::include_wgsl;

/// One workgroup gets through this many elements in less time than a second launch takes.
const LONGEST_UNCUT: u64 = 8192;

#[derive(Clone, Copy)]
pub struct Scan {
    x: Slice,
    out: Slice,
    is_exclusive: bool,
}

pub fn scan(tuner: &Tuner, x: &Value, options: &Value) -> Result<Slice> {
    let runtime = &tuner.runtime;
    let x = word_buffer(runtime, "x", x)?;
    options.allow_only(&["exclusive", "out"])?;
    let is_exclusive = options.optional("exclusive", Value::flag)?.unwrap_or(false);
    let out = match options.get("out") {
        Value::Nothing => runtime.allocate(x.dtype, x.length, false)?,
        given => word_buffer(runtime, "out", given)?,
    };
    if (out.dtype, out.length) != (x.dtype, x.length) {
        return Err(Value::from(out).mismatch(&Value::from(x).to_string()).within(format_args!("out")));
    }
    if x.length > 0 {
        let call = Scan { x, out, is_exclusive };
        runtime.with_host_version(&[x], &[out], move |x| Ok(call.on_host(x)), &mut || run_tuned(tuner, &call))?;
    }
    Ok(out)
}

impl Scan {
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

impl Builtin for Scan {
    const NAME: &'static str = "scan";
    type Config = Tiling;
    /// Odd, for `scan.wgsl`. Each workgroup adds up the totals of all the blocks before its own, so those are few.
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
        Key::new(summed(self.x).dtype.name()).number(bucket(self.x.length)).0
    }

    fn preferred(&self, _runtime: &Runtime) -> usize {
        0
    }

    fn is_promising(&self, tiling: &Tiling, device: &Properties) -> bool {
        tiling.threads.suit(device)
    }

    fn launch(&self, runtime: &Runtime, tiling: &Tiling) -> Result<()> {
        let (mut x, out, length) = (summed(self.x), summed(self.out), self.x.length);
        let (from, to) = (runtime.region(&x)?, runtime.region(&out)?);
        let is_in_place = from.overlaps(&to);
        if is_in_place && !from.is_same_range(&to) {
            runtime.copy(&x, &out, 0)?;
            x = out;
        } else if !is_in_place {
            runtime.discard(&out)?;
        }
        let block = if length <= LONGEST_UNCUT {
            length
        } else {
            length.div_ceil(tiling.blocks * tiling.tile()) * tiling.tile()
        };
        let pass = Pass { segments: 1, segment: length, part: block, per_thread: 1, threads: tiling.threads };
        let (blocks, totals) = (pass.parts(), runtime.allocate(x.dtype, pass.parts(), false)?);
        if blocks > 1 {
            pass.launch(runtime, None, x, totals)?;
        }
        let kernel = tiling.kernel(runtime, "scan", &[include_wgsl!("scan.wgsl")], x.dtype.name(), is_in_place)?;
        let p = parameters(&[length, block, blocks, self.is_exclusive.into()], None);
        runtime.launch_with(
            &kernel,
            &[p, ("totals", totals.into()), ("out", out.into()), ("x", x.into())],
            [blocks, 1, 1],
        )
    }
}
