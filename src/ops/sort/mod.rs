//! A stable radix sort: four passes of eight bits, each of which counts, adds up the counts, and scatters.
//! No workgroup waits for another. The dtype and the direction are uniforms.

mod host;

use super::builtin::{Builtin, run_tuned};
use super::primitive::Threads::{InSubgroups, Portable};
use super::primitive::{ORDER_WGSL, Order, Tiling, parameters, word_buffer};
use crate::data::{DType, Slice, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::tune::{Tuner, bucket};
use crate::wgsl::include_wgsl;

const DIGITS: u64 = 256;
/// Up to this many tiles, each adds up the counts for itself, which saves a launch in every pass.
const FEW_TILES: u64 = 32;

pub struct Sort {
    keys: Slice,
    values: Option<Slice>,
    order: Order,
}

pub fn sort(tuner: &Tuner, keys: &Value, options: &Value) -> Result<Slice> {
    let runtime = &tuner.runtime;
    let keys = word_buffer(runtime, "keys", keys)?;
    options.allow_only(&["values", "descending"])?;
    let order = Order::new(keys.dtype, options.optional("descending", Value::flag)?.unwrap_or(false));
    let given = options.get("values");
    let values = if given.is_nothing() { None } else { Some(word_buffer(runtime, "values", given)?) };
    if let Some(values) = values {
        if values.length != keys.length {
            fail!(InvalidArgument, "values: expected one for each of {} keys, got {given}", keys.length);
        }
        if runtime.region(&keys)?.overlaps(&runtime.region(&values)?) {
            fail!(Aliasing, "\"keys\" and \"values\" overlap");
        }
    }
    if keys.length > 1 {
        let call = Sort { keys: keys.words(), values: values.map(|values| values.words()), order };
        let moved = &[keys, values.unwrap_or(keys)][..1 + usize::from(values.is_some())];
        runtime
            .with_host_version(moved, moved, move |moved| host::sort(order, moved), &mut || run_tuned(tuner, &call))?;
    }
    Ok(keys)
}

impl Builtin for Sort {
    const NAME: &'static str = "sort";
    type Config = Tiling;
    /// 16 items fill WebGPU's default workgroup memory. `offsets.wgsl` takes up to 1,024 blocks.
    const CONFIGS: &'static [Tiling] = &[
        Tiling::new(16, 1024, Portable),
        Tiling::new(8, 1024, Portable),
        Tiling::new(8, 64, Portable),
        Tiling::new(16, 1024, InSubgroups),
    ];

    fn describe(tiling: &Tiling) -> String {
        tiling.describe()
    }

    fn key(&self) -> String {
        Key::new(if self.values.is_some() { "pairs" } else { "keys" }).number(bucket(self.keys.length)).0
    }

    fn preferred(&self, _runtime: &Runtime) -> usize {
        (self.values.is_some() && self.keys.length > 1 << 23).into()
    }

    fn is_promising(&self, tiling: &Tiling, device: &Properties) -> bool {
        tiling.threads.suit(device)
    }

    fn launch(&self, runtime: &Runtime, tiling: &Tiling) -> Result<()> {
        let (length, has_values) = (self.keys.length, self.values.is_some());
        let tiles = length.div_ceil(tiling.tile());
        let block_tiles = tiles.div_ceil(tiling.blocks);
        let (blocks, has_offsets) = (tiles.div_ceil(block_tiles), tiles > FEW_TILES);
        let run = |label, main: &[&str], args: &[(&str, Value)], workgroups| {
            let moves_tags = main.len() > 1;
            let parts = [ORDER_WGSL, include_wgsl!("parameters.wgsl"), main[0], main.get(1).unwrap_or(&"")];
            let kernel = tiling.kernel(runtime, label, &parts, "u32", moves_tags && has_values)?;
            runtime.launch_with(&kernel, args, [workgroups, 1, 1])
        };
        let p = |shift| parameters(&[length, shift, tiles, block_tiles, blocks, has_offsets.into()], Some(self.order));
        let tags = include_wgsl!("tags.wgsl");
        // A kernel that moves no values ignores what it is given for them.
        let mut from = (self.keys, self.values.unwrap_or(self.keys));
        if tiles == 1 {
            let args = [p(0), ("keys", from.0.into()), ("values", from.1.into())];
            return run("sort", &[tags, include_wgsl!("one_tile.wgsl")], &args, 1);
        }
        let scratch = |length| runtime.allocate(DType::U32, length, false);
        let spare_keys = scratch(length)?;
        let mut to = (spare_keys, if has_values { scratch(length)? } else { spare_keys });
        let counts = scratch(tiles * DIGITS)?;
        let offsets = if has_offsets { scratch((blocks + 1) * DIGITS)? } else { counts };
        for shift in [0, 8, 16, 24] {
            let args = [
                p(shift),
                ("keys", from.0.into()),
                ("counts", counts.into()),
                ("offsets", offsets.into()),
                ("values", from.1.into()),
                ("sorted_keys", to.0.into()),
                ("sorted_values", to.1.into()),
            ];
            run("sort count", &[include_wgsl!("count.wgsl")], &args, blocks)?;
            if has_offsets {
                run("sort offsets", &[include_wgsl!("offsets.wgsl")], &args, DIGITS)?;
            }
            run("sort scatter", &[tags, include_wgsl!("scatter.wgsl")], &args, tiles)?;
            (from, to) = (to, from);
        }
        Ok(())
    }
}
