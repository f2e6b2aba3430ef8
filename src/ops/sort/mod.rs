//! A stable radix sort: four passes of eight bits, each of which counts, adds up the counts, and scatters.
//! No workgroup waits for another. The dtype and the direction are uniforms.
//!
//! Each thread looks after one value of a digit, so with 128 threads a workgroup there are five passes of seven bits.

mod host;
mod kernels;

use super::primitive::Threads::{InSubgroups, Portable};
use super::primitive::{Order, Tiling, word_buffer, workgroup_size};
use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use kernels::{MOST_BLOCKS, Pairs, Pass, Step};
use serde::Deserialize;
use smallvec::{SmallVec, smallvec};

/// Up to this many tiles, each adds up the counts for itself, which saves a launch in every pass.
const FEW_TILES: u64 = 32;

#[derive(Clone, Deserialize)]
pub struct Sort {
    pub keys: Slice,
    pub options: Options,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub label: Option<String>,
    pub values: Option<Slice>,
    pub descending: bool,
}

impl Builtin for Sort {
    const NAME: &'static str = "sort";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Sort { keys, options: Options { values, descending, .. } } = self;
        let keys_region = word_buffer(context, "keys", &keys)?;
        if let Some(values) = values {
            let values_region = word_buffer(context, "values", &values)?;
            if values.length != keys.length {
                fail!(InvalidArgument, "values: expected one for each of {} keys, got {values}", keys.length);
            }
            if keys_region.overlaps(&values_region) {
                fail!(Aliasing, "\"keys\" and \"values\" overlap");
            }
        }
        if keys.length > 1 {
            let order = Order::new(keys.dtype, descending);
            let problem = Problem { pairs: Pairs { keys: keys.words(), values: values.map(|it| it.words()) }, order };
            let moved: SmallVec<[Slice; 2]> = [keys].into_iter().chain(values).collect();
            let on_host = move |buffers| host::sort(order, buffers);
            context.with_host_version(&moved, &moved, on_host, || context.run_tuned(&problem))?;
        }
        Ok(smallvec![keys])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

/// A call that has passed its checks.
struct Problem {
    pairs: Pairs,
    order: Order,
}

impl Tuned for Problem {
    const NAME: &'static str = Sort::NAME;
    type Config = Tiling;
    /// 16 items fill WebGPU's default workgroup memory.
    const CONFIGS: &'static [Tiling] = &[
        Tiling::new(16, MOST_BLOCKS, Portable),
        Tiling::new(8, MOST_BLOCKS, Portable),
        Tiling::new(8, 64, Portable),
        Tiling::new(16, MOST_BLOCKS, InSubgroups),
    ];

    fn describe(tiling: &Tiling) -> String {
        tiling.describe()
    }

    fn key(&self) -> String {
        key(&[Name(if self.pairs.values.is_some() { "pairs" } else { "keys" }), Size(self.pairs.keys.length)])
    }

    fn preferred(&self, _: &Properties) -> usize {
        (self.pairs.values.is_some() && self.pairs.keys.length > 1 << 23).into()
    }

    fn is_promising(&self, tiling: &Tiling, device: &Properties) -> bool {
        tiling.threads.suit(device)
    }

    fn launch(&self, context: &Context, tiling: &Tiling) -> Result<()> {
        let Problem { pairs, order } = *self;
        let digits = workgroup_size(context.device());
        let mut pass = Pass { tiling, digits, order, shift: 0, from: pairs, to: pairs, counts: None, offsets: None };
        if pass.tiles() == 1 {
            return pass.launch(context, Step::OneTile);
        }
        let scratch = |length| context.empty(DType::U32, length);
        let length = pairs.keys.length;
        pass.to = Pairs { keys: scratch(length)?, values: pairs.values.map(|_| scratch(length)).transpose()? };
        pass.counts = Some(scratch(pass.tiles() * digits)?);
        if pass.tiles() > FEW_TILES {
            pass.offsets = Some(scratch((pass.blocks() + 1) * digits)?);
        }
        for shift in (0..u32::BITS).step_by(digits.ilog2() as usize) {
            pass.shift = shift;
            pass.launch(context, Step::Count)?;
            if pass.offsets.is_some() {
                pass.launch(context, Step::Offsets)?;
            }
            pass.launch(context, Step::Scatter)?;
            (pass.from, pass.to) = (pass.to, pass.from);
        }
        // An odd number of passes leaves the result in the scratch buffers.
        if pass.from.keys.handle != pairs.keys.handle {
            context.copy(&pass.from.keys, &pairs.keys)?;
            pass.from.values.zip(pairs.values).map_or(Ok(()), |(from, to)| context.copy(&from, &to))?;
        }
        Ok(())
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let keys = Slice { handle: crate::data::HandleId(0), dtype: DType::U32, offset: 0, length: 3000 };
    let key = |values| Problem { pairs: Pairs { keys, values }, order: Order::default() }.key();
    assert_eq!([key(None), key(Some(keys))], ["keys 4096", "pairs 4096"]);
    assert_eq!(Sort::configs()[0], r#"{"items":16,"blocks":1024}"#);
}
