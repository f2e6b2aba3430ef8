//! A checked scan, and the choice of its configuration.

use super::kernel::ScanBlocks;
use super::{Scan, one_pass};
use crate::data::Slice;
use crate::device::Properties;
use crate::error::Result;
use crate::ops::primitive::Threads::{InSubgroups, Portable};
use crate::ops::primitive::{Count, HostSum, Tiling, summed};
use crate::ops::reduce::Pick;
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tuned, key};
use crate::ops::{Builtin, Context};

/// For calls that are not tuned, and those that cannot take one pass.
pub const TILING: Tiling = Tiling::new(13, 1024, Portable);
/// A shorter input is still in the cache for a second pass.
const SHORTEST_FOR_ONE_PASS: u64 = 1 << 22;

/// A call that has passed its checks.
#[derive(Clone, Copy)]
pub struct Problem {
    pub x: Slice,
    pub out: Slice,
    pub overlap: Overlap,
    pub segment: u64,
    pub count: Count,
    /// None for a sum.
    pub pick: Option<Pick>,
    pub is_exclusive: bool,
}

/// How `out` overlaps `x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    None,
    Exact,
    Shifted,
}

impl Problem {
    /// A workgroup may have to read an earlier tile, which in place would be overwritten meanwhile.
    fn suits_one_pass(&self) -> bool {
        self.overlap == Overlap::None && !self.x.dtype.is_float()
    }

    /// Turns the bytes of `x` into those of `out`.
    pub fn on_host(&self, mut buffers: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let mut sum = HostSum::default();
        for word in buffers[0].as_chunks_mut().0 {
            let before = sum.word(self.x.dtype);
            sum.add(*word);
            *word = if self.is_exclusive { before } else { sum.word(self.x.dtype) };
        }
        buffers
    }
}

pub enum Config {
    TwoPasses(Tiling),
    /// Only for a plain sum of integers.
    OnePass,
}

impl Tuned for Problem {
    const NAME: &'static str = Scan::NAME;
    type Config = Config;
    /// `scan.wgsl` wants an odd number of items. Each workgroup adds up the totals of all the blocks before its own,
    /// so there must be few blocks.
    const CONFIGS: &'static [Config] = &[
        Config::TwoPasses(TILING),
        Config::TwoPasses(Tiling::new(13, 256, Portable)),
        Config::TwoPasses(Tiling::new(13, 2048, Portable)),
        Config::TwoPasses(Tiling::new(9, 1024, Portable)),
        Config::TwoPasses(Tiling::new(13, 1024, InSubgroups)),
        Config::OnePass,
    ];

    fn describe(config: &Config) -> String {
        match config {
            Config::TwoPasses(tiling) => tiling.describe(),
            Config::OnePass => r#"{"onePass":true}"#.into(),
        }
    }

    fn key(&self) -> String {
        key(&[Name(summed(self.x).dtype.name()), Size(self.x.length)])
    }

    fn preferred(&self, device: &Properties) -> usize {
        // One pass is right on any scheduler, but fast only where workgroups start in order and keep running.
        let is_orderly = device.is_desktop_gpu() && !device.is_cpu();
        let is_worthwhile = is_orderly && self.x.length >= SHORTEST_FOR_ONE_PASS && self.suits_one_pass();
        if is_worthwhile { Self::CONFIGS.len() - 1 } else { 0 }
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        match config {
            Config::TwoPasses(tiling) => tiling.threads.suit(device),
            Config::OnePass => self.suits_one_pass(),
        }
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let tiling = match config {
            Config::TwoPasses(tiling) => tiling,
            Config::OnePass if self.suits_one_pass() => {
                return one_pass::launch(context, self.x.words(), self.out.words(), self.is_exclusive);
            }
            // Calls in place share their key with others, and a winner that failed on one would be dropped for all.
            Config::OnePass => &TILING,
        };
        let Problem { segment, count, pick, is_exclusive, .. } = *self;
        let [x, out] = [self.x, self.out].map(|slice| if pick.is_some() { slice.words() } else { summed(slice) });
        let x = match self.overlap {
            Overlap::None => Some(x),
            Overlap::Exact => None,
            // One workgroup would overwrite what another has yet to read, so the input moves first. It can move to
            // `out` only if all of that is to be overwritten.
            Overlap::Shifted => {
                let moved = count.is_given().then(|| context.empty(x.dtype, x.length)).transpose()?;
                context.copy(&x, &moved.unwrap_or(out))?;
                moved
            }
        };
        ScanBlocks { x, out, segment, count, pick, is_exclusive }.launch(context, tiling)
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let x = Slice { handle: crate::data::HandleId(0), dtype: crate::data::DType::F32, offset: 0, length: 3000 };
    let (overlap, count) = (Overlap::Exact, Count::default());
    assert_eq!(Problem { x, out: x, overlap, segment: 3000, count, pick: None, is_exclusive: true }.key(), "f32 4096");
    assert_eq!(
        Scan::configs()[3..6],
        [r#"{"items":9,"blocks":1024}"#, r#"{"items":13,"blocks":1024,"subgroups":true}"#, r#"{"onePass":true}"#]
    );
}
