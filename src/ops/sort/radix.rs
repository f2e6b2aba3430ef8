//! A stable radix sort: a pass for each eight bits, which counts, adds up the counts, and scatters.
//! No workgroup waits for another. The dtype and the direction are uniforms.
//!
//! Each thread looks after one value of a digit, so with 128 threads a workgroup a pass takes seven bits.

use super::Sort;
use super::kernels::{MOST_BLOCKS, Pairs, Pass, Step};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::Threads::{InSubgroups, Portable};
use crate::ops::primitive::{Count, Order, Tiling, workgroup_size};
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// Up to this many tiles, each adds up the counts for itself, which saves a launch in every pass.
const FEW_TILES: u64 = 32;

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

    fn values(&self) -> Option<Slice> {
        match self.goal {
            Goal::InPlace { values } => values,
            Goal::Places(places) => Some(places),
        }
    }

    fn run_passes(&self, context: &Context, mut pass: Pass) -> Result<()> {
        let (digit_bits, length) = (pass.digits.ilog2(), self.keys.length);
        let passes = self.bits.div_ceil(digit_bits).max(1);
        let scratch = |length| context.empty(DType::U32, length);
        pass.counts = Some(scratch(pass.segments() * pass.tiles() * pass.digits)?);
        if pass.tiles() > FEW_TILES {
            pass.offsets = Some(scratch(pass.segments() * (pass.blocks() + 1) * pass.digits)?);
        }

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
            pass.launch(context, Step::Count)?;
            if pass.offsets.is_some() {
                pass.launch(context, Step::Offsets)?;
            }
            pass.launch(context, Step::Scatter)?;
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
        let kind = match self.goal {
            Goal::InPlace { values: None } => "keys",
            Goal::InPlace { .. } => "pairs",
            Goal::Places(_) => "places",
        };
        let parts = [Name(kind), Size(self.segment), Size(self.keys.length / self.segment), Size(self.bits.into())];
        let is_plain = self.segment == self.keys.length && self.bits == u32::BITS;
        key(&parts[..if is_plain { 2 } else { 4 }])
    }

    fn preferred(&self, _: &Properties) -> usize {
        (self.values().is_some() && self.segment > 1 << 23).into()
    }

    fn is_promising(&self, tiling: &Tiling, device: &Properties) -> bool {
        tiling.threads.suit(device)
    }

    fn launch(&self, context: &Context, tiling: &Tiling) -> Result<()> {
        let Problem { keys, goal, order, segment, bits, count } = *self;
        let (to, drops_keys) = (Pairs { keys, values: self.values() }, matches!(goal, Goal::Places(_)));
        let pass = Pass {
            tiling,
            digits: workgroup_size(context.device()),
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
        };
        if pass.tiles() == 1 { pass.launch(context, Step::OneTile) } else { self.run_passes(context, pass) }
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
