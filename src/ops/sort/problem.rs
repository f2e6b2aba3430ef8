//! A checked sort, and the choice of its configuration.

use super::config::{CONFIGS, Config};
use super::{Sort, passes};
use crate::data::Slice;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::{Count, Order};
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// Each of many shorter segments would leave too much of its last large tile empty.
const SHORTEST_SWEPT_ROW: u64 = 1 << 16;
/// Untuned and with no sweep, a longer segment with values takes the second configuration, whose tiles are smaller.
const MOST_PAIRS_FOR_LARGE_TILES: u64 = 1 << 23;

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
        if !self.count.is_given() {
            return context.run_tuned(self);
        }
        // Tuning makes up its own data, so it would not measure the real count.
        context.all_or_nothing(|| self.launch(context, &CONFIGS[self.preferred(context.device())]))
    }

    /// Whether a segment fits the tile of the first configuration, which then takes the place of a sweep.
    fn takes_one_launch(&self, device: &Properties) -> bool {
        self.segment <= CONFIGS[0].tile(device)
    }

    pub fn values(&self) -> Option<Slice> {
        match self.goal {
            Goal::InPlace { values } => values,
            Goal::Places(places) => Some(places),
        }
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
        let wants_small_tiles = self.values().is_some() && self.segment > MOST_PAIRS_FOR_LARGE_TILES;
        CONFIGS.iter().position(is_fast).unwrap_or(if wants_small_tiles { 1 } else { 0 })
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        if config.is_swept() {
            !self.takes_one_launch(device) && config.check(device, self.segment).is_ok()
        } else {
            config.tiling.threads.suit(device)
        }
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let device = context.device();
        config.check(device, self.segment)?;
        let config = if config.is_swept() && self.takes_one_launch(device) { &CONFIGS[0] } else { config };
        passes::launch(self, context, config)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let keys = Slice { handle: crate::data::HandleId(0), dtype: crate::data::DType::U32, offset: 0, length: 3000 };
    let key = |goal, segment| {
        Problem { keys, goal, order: Order::default(), segment, bits: 32, count: Count::default() }.key()
    };
    assert_eq!([None, Some(keys)].map(|values| key(Goal::InPlace { values }, 3000)), ["keys 4096", "pairs 4096"]);
    assert_eq!(key(Goal::Places(keys), 1000), "places 1024 4 32");
    assert_eq!(Sort::configs()[0], r#"{"items":16,"blocks":1024}"#);
}
