//! c = alpha · op(a) · op(b) + beta · c, and then the app's epilogue.
//!
//! Sizes are uniforms, so all the shapes that a configuration covers share a few kernels. `variant.rs` says what does
//! change a kernel's text.

mod batch;
mod configs;
mod epilogue;
mod host;
mod kernels;
mod layout;
mod matrix;
mod parameters;
mod problem;
mod product;
mod rule;
mod teams;
mod tiled;
mod variant;
mod weights;

pub use batch::PerAxis;
pub use weights::Quantized;

use super::snippet::Arguments;
use super::tuned::Tuned;
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::error::Result;
use problem::Problem;
use product::Product;
use serde::Deserialize;
use smallvec::smallvec;

#[derive(Deserialize)]
pub struct Gemm<'a> {
    pub a: Slice,
    pub b: Slice,
    #[serde(borrow)]
    pub options: Options<'a>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options<'a> {
    pub label: Option<&'a str>,
    pub m: u64,
    pub n: u64,
    pub k: u64,
    #[serde(default)]
    pub transpose_a: bool,
    #[serde(default)]
    pub transpose_b: bool,
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    pub lda: Option<u64>,
    pub ldb: Option<u64>,
    pub ldc: Option<u64>,
    pub batch: Option<PerAxis>,
    pub stride_a: Option<PerAxis>,
    pub stride_b: Option<PerAxis>,
    pub stride_c: Option<PerAxis>,
    pub c: Option<Slice>,
    pub dtype: Option<DType>,
    pub quantized: Option<Quantized>,
    pub epilogue: Option<&'a str>,
    #[serde(default, borrow)]
    pub args: Arguments<'a>,
    pub prelude: Option<&'a str>,
}

impl Builtin for Gemm<'_> {
    const NAME: &'static str = "gemm";

    fn label(&self) -> Option<&str> {
        self.options.label
    }

    fn run(self, context: &Context) -> Result<Results> {
        let problem = Problem::check(context, &self)?;
        let epilogue = epilogue::check(context, &problem, self.options)?;
        if problem.outputs() == 0 {
            return Ok(smallvec![problem.result]);
        }
        let launches = || context.run_tuned(&Product { problem: &problem, epilogue: epilogue.as_ref() });
        if epilogue.is_some() {
            // The host's version cannot run the app's WGSL.
            launches()?;
        } else {
            let on_host = move |bytes| Ok(vec![host::gemm(&problem, bytes)?]);
            context.with_host_version(&host::inputs(&problem), &[problem.result], on_host, launches)?;
        }
        Ok(smallvec![problem.result])
    }

    fn configs() -> Vec<String> {
        Product::describe_all()
    }
}
