//! A stable radix sort, with a pass for each eight bits. The dtype and the direction are uniforms.
//!
//! A counted pass takes three launches: it counts, adds up the counts, and scatters. Each thread looks after one value
//! of a digit, so with 128 threads a workgroup a pass takes seven bits. A swept pass takes one launch, in `sweep/`.

use super::Sort;
use super::config::{CONFIGS, Config, STARTS_TILING};
use super::kernels::{Pairs, Pass, Step};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::{Count, Order, Threads};
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// Up to this many tiles, each adds up the counts for itself, which saves a launch in every pass.
const FEW_TILES: u64 = 32;
/// Each of many shorter segments would leave too much of its last large tile empty.
const SHORTEST_SWEPT_ROW: u64 = 1 << 16;
/// Segments that are short enough go to workgroups this small, as the fewer share a tile, the fewer bits tell them apart.
const SMALL_WORKGROUP: u64 = 64;

/// A call that has passed its checks. All of its buffers are words.
#[derive(Clone, Copy)]
pub struct Problem {
    pub keys: Slice,
    pub goal: Goal,
    pub order: Order,
    pub segment: u64,
    pub bits: u32,
    pub count: Count,
}

#[derive(Clone, Copy)]
pub enum Goal {
    InPlace {
        values: Option<Slice>,
    },
    /// This buffer gets the place that each sorted key came from, and the keys are only read.
    Places(Slice),
}

impl Problem {
    pub fn is_sorted_already(&self) -> bool {
        self.keys.length == 0 || self.segment == 1 || self.bits == 0
    }

    pub fn run(&self, context: &Context) -> Result<()> {
        match self.count.is_given() {
            // Tuning makes up its own data, so it would not measure the real count.
            true => context.all_or_nothing(|| self.launch(context, &Self::CONFIGS[self.preferred(context.device())])),
            false => context.run_tuned(self),
        }
    }

    /// A sweep has no kernel for that.
    fn takes_one_launch(&self, device: &Properties) -> bool {
        self.segment <= CONFIGS[0].tile(device)
    }

    fn values(&self) -> Option<Slice> {
        match self.goal {
            Goal::InPlace { values } => values,
            Goal::Places(places) => Some(places),
        }
    }

    fn run_passes(&self, context: &Context, mut pass: Pass, is_swept: bool) -> Result<()> {
        let (digit_bits, length) = (pass.digits.ilog2(), self.keys.length);
        let passes = self.bits.div_ceil(digit_bits).max(1);
        let scratch = |length| context.empty(DType::U32, length);
        let row = pass.segments() * pass.digits;
        let steps: &[Step] = if is_swept {
            pass.table_rows = pass.tiles() + 2;
            pass.counts = Some(context.zeros(DType::U32, u64::from(passes) * pass.table_rows * row)?);
            Pass { tiling: &STARTS_TILING, workgroup_size: pass.digits, ..pass }.launch(context, Step::Starts)?;
            &[Step::Sweep]
        } else if pass.tiles() > FEW_TILES {
            (pass.counts, pass.offsets) = (Some(scratch(pass.tiles() * row)?), Some(scratch((pass.blocks() + 1) * row)?));
            &[Step::Count, Step::Offsets, Step::Scatter]
        } else {
            pass.counts = Some(scratch(pass.tiles() * row)?);
            &[Step::Count, Step::Scatter]
        };

        // The passes store into these two by turns. Scratch takes no memory until a launch uses it.
        let given = Pairs { keys: self.keys, values: self.values() };
        let mut turns =
            [Pairs { keys: scratch(length)?, values: given.values.map(|_| scratch(length)).transpose()? }, given];
        if let Goal::Places(_) = self.goal {
            turns[1].keys = scratch(length)?;
            turns.rotate_left(passes as usize % 2);
        }
        for number in 0..passes {
            (pass.to, pass.shift) = (turns[number as usize % 2], number * digit_bits);
            pass.drops_keys = matches!(self.goal, Goal::Places(_)) && number + 1 == passes;
            if pass.drops_keys {
                pass.to.keys = scratch(1)?;
            }
            steps.iter().try_for_each(|&step| pass.launch(context, step))?;
            pass.from = pass.to;
        }
        if matches!(self.goal, Goal::InPlace { .. }) && passes % 2 == 1 {
            Pass { to: given, ..pass }.launch(context, Step::Copy)?;
        }
        Ok(())
    }
}

impl Tuned for Problem {
    const NAME: &'static str = Sort::NAME;
    type Config = Config;
    const CONFIGS: &'static [Config] = CONFIGS;

    fn describe(config: &Config) -> String {
        config.describe()
    }

    fn key(&self) -> String {
        let kind = match self.goal {
            Goal::InPlace { values: None } => "keys",
            Goal::InPlace { .. } => "pairs",
            Goal::Places(_) => "places",
        };
        let parts = [Name(kind), Size(self.segment), Size(self.keys.length / self.segment), Size(self.bits.into())];
        let is_plain = self.segment == self.keys.length && self.bits == u32::BITS;
        key(&parts[..if is_plain { 2 } else { 4 }])
    }

    fn preferred(&self, device: &Properties) -> usize {
        // OneSweep is right on any device, but it is known to be fast only where atomics are served in order.
        let is_worthwhile = &*device.vendor == "nvidia" && self.segment >= self.keys.length.min(SHORTEST_SWEPT_ROW);
        let is_fast = |config: &Config| is_worthwhile && config.is_swept() && self.is_promising(config, device);
        CONFIGS.iter().position(is_fast).unwrap_or((self.values().is_some() && self.segment > 1 << 23).into())
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        match config.is_swept() {
            true => !self.takes_one_launch(device) && config.check(device, self.segment).is_ok(),
            false => config.tiling.threads.suit(device),
        }
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let device = context.device();
        config.check(device, self.segment)?;
        let config = if config.is_swept() && self.takes_one_launch(device) { &CONFIGS[0] } else { config };
        let Problem { keys, goal, order, segment, bits, count } = *self;
        let (to, drops_keys) = (Pairs { keys, values: self.values() }, matches!(goal, Goal::Places(_)));
        let pass = Pass {
            tiling: &config.tiling,
            workgroup_size: config.workgroup_size(device),
            digits: config.digits(device),
            order,
            segment,
            count,
            mask: u32::MAX.unbounded_shr(u32::BITS - bits),
            shift: 0,
            from: Pairs { keys, values: to.values.filter(|_| !drops_keys) },
            drops_keys,
            to,
            counts: None,
            offsets: None,
            table_rows: 0,
        };
        if config.is_swept() || pass.tiles() > 1 {
            return self.run_passes(context, pass, config.is_swept());
        }
        let packed = |workgroup_size| config.tiling.tile(workgroup_size) / segment;
        let packs_as_well = packed(SMALL_WORKGROUP) * (pass.workgroup_size / SMALL_WORKGROUP) == packed(pass.workgroup_size);
        let is_small = pass.segments() > 1 && packs_as_well && config.tiling.threads == Threads::Portable;
        Pass { workgroup_size: if is_small { SMALL_WORKGROUP } else { pass.workgroup_size }, ..pass }.launch(context, Step::OneTile)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let keys = Slice { handle: crate::data::HandleId(0), dtype: DType::U32, offset: 0, length: 3000 };
    let key = |goal, segment| {
        Problem { keys, goal, order: Order::default(), segment, bits: 32, count: Count::default() }.key()
    };
    assert_eq!([None, Some(keys)].map(|values| key(Goal::InPlace { values }, 3000)), ["keys 4096", "pairs 4096"]);
    assert_eq!(key(Goal::Places(keys), 1000), "places 1024 4 32");
    assert_eq!(Sort::configs()[0], r#"{"items":16,"blocks":1024}"#);
}
