//! Random numbers from Philox4x32-10. Each is a function of the seed and of its place in the stream alone.

use super::context::{output, uniform};
use super::preprocessor::Definitions;
use super::primitive::{check_size, workgroup_size};
use super::{Builtin, Context, Results};
use crate::data::DType;
use crate::error::Result;
use bytemuck::{Pod, Zeroable};
use serde::Deserialize;
use smallvec::smallvec;

const WGSL: &str = include_str!("random.wgsl");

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
    length: u32,
}

impl Builtin for Random {
    const NAME: &'static str = "random";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let Random { length, options: Options { seed, offset, distribution, .. } } = self;
        let dtype = if distribution == Distribution::Bits { DType::U32 } else { DType::F32 };
        check_size(context, dtype, length).map_err(|error| error.within("length"))?;
        let out = context.empty(dtype, length)?;
        if length > 0 {
            let threads = workgroup_size(context.device());
            let kernel = context.kernel(Self::NAME, &(distribution, threads), || {
                (Definitions::new().with("threads", threads))
                    .with("is_uniform", distribution == Distribution::Uniform)
                    .with("is_normal", distribution == Distribution::Normal)
                    .expand(WGSL)
            })?;
            let (block, skipped) = (offset / 4, offset % 4);
            let parameters = Parameters {
                seed_low: seed as u32,
                seed_high: (seed >> 32) as u32,
                block_low: block as u32,
                block_high: (block >> 32) as u32,
                skipped: skipped as u32,
                length: length as u32,
            };
            let workgroups = (skipped + length).div_ceil(4 * threads);
            context.launch(&kernel, &[uniform(&parameters), output(out, true)], [workgroups, 1, 1])?;
        }
        Ok(smallvec![out])
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn parameters_match_the_wgsl() {
    super::layout_test::assert_declared::<Parameters>(WGSL);
}
