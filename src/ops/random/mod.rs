//! Random numbers from Philox4x32-10. Each is a function of the seed and of its place in the stream alone.

use super::context::{output, uniform};
use super::preprocessor::Definitions;
use super::primitive::{check_size, workgroup_size};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use smallvec::smallvec;

const WGSL: &str = include_str!("random.wgsl");
/// Blocks for each thread.
const ITEMS: u64 = 2;

#[derive(Deserialize)]
pub struct Random {
    pub length: u64,
    pub options: Options,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub label: Option<String>,
    pub seed: u64,
    #[serde(default)]
    pub offset: u64,
    #[serde(default)]
    pub distribution: Distribution,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Distribution {
    #[default]
    Uniform,
    Normal,
    Bits,
}

/// As in `random.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    seed_low: u32,
    seed_high: u32,
    block_low: u32,
    block_high: u32,
    skipped: u32,
}

impl Builtin for Random {
    const NAME: &'static str = "random";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Random { length, options } = self;
        let dtype = if options.distribution == Distribution::Bits { DType::U32 } else { DType::F32 };
        check_size(context, dtype, length).map_err(|error| error.within("length"))?;
        let out = context.empty(dtype, length)?;
        // The kernel stores four numbers at a time, so the last few come by way of scratch.
        let (whole, rest) = (length / 4 * 4, length % 4);
        if whole > 0 {
            options.fill(context, out.view(0, Some(whole))?, 0)?;
        }
        if rest > 0 {
            let last = context.empty(dtype, 4)?;
            options.fill(context, last, whole)?;
            context.copy(&last.view(0, Some(rest))?, &out.view(whole, None)?)?;
        }
        Ok(smallvec![out])
    }
}

impl Options {
    /// `out` gets the result's numbers from `start` on.
    fn fill(&self, context: &Context, out: Slice, start: u64) -> Result<()> {
        let Options { seed, offset, distribution, .. } = *self;
        let threads = workgroup_size(context.device());
        let kernel = context.kernel(Random::NAME, &(distribution, threads), || {
            (Definitions::new().with("threads", threads).with("items", ITEMS))
                .with("is_uniform", distribution == Distribution::Uniform)
                .with("is_normal", distribution == Distribution::Normal)
                .expand(WGSL)
        })?;
        let block = (offset + start) / 4;
        let parameters = Parameters {
            seed_low: seed as u32,
            seed_high: (seed >> 32) as u32,
            block_low: block as u32,
            block_high: (block >> 32) as u32,
            skipped: (offset % 4) as u32,
        };
        let workgroups = out.length.div_ceil(4 * ITEMS * threads);
        context.launch(&kernel, &[uniform(&parameters), output(out, true)], [workgroups, 1, 1])
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(WGSL);
}
