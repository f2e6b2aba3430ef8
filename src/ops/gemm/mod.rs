//! c = alpha · op(a) · op(b) + beta · c. Sizes are uniforms, so a new shape compiles nothing.

mod configs;
mod host;
mod kernels;
mod matrix;
mod problem;
mod tiled;
mod vector;

use super::tuned::KeyPart::{Name, Size};
use super::tuned::{Tuned, key};
use super::{Builtin, Context, Results};
use crate::data::{DType, Slice};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::tune::Tolerance;
use configs::{Config, Family};
use kernels::{multiply, sum_splits};
use problem::{Matrix, Problem};
use serde::Deserialize;
use smallvec::smallvec;

#[derive(Clone, Deserialize)]
pub struct Gemm {
    pub a: Slice,
    pub b: Slice,
    pub options: Options,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub label: Option<String>,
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
    pub batch: Option<u64>,
    pub stride_a: Option<u64>,
    pub stride_b: Option<u64>,
    pub stride_c: Option<u64>,
    pub c: Option<Slice>,
    pub dtype: Option<DType>,
}

impl Builtin for Gemm {
    const NAME: &'static str = "gemm";

    fn label(&self) -> Option<&str> {
        self.options.label.as_deref()
    }

    fn run(self, context: &Context) -> Result<Results> {
        let problem = Problem::check(context, &self)?;
        if problem.outputs() > 0 {
            let inputs = [problem.a.slice, problem.b.slice, problem.result];
            let inputs = &inputs[..if problem.overwrites_result() { 2 } else { 3 }];
            let on_host = move |bytes| Ok(vec![host::gemm(&problem, bytes)?]);
            context.with_host_version(inputs, &[problem.result], on_host, || context.run_tuned(&problem))?;
        }
        Ok(smallvec![problem.result])
    }

    fn configs() -> Vec<String> {
        Problem::describe_all()
    }
}

impl Tuned for Problem {
    const NAME: &'static str = Gemm::NAME;
    type Config = Config;
    const CONFIGS: &'static [Config] = configs::CONFIGS;

    fn describe(config: &Config) -> String {
        config.describe()
    }

    fn key(&self) -> String {
        let [a, b, c] = [&self.a, &self.b, &self.c].map(|matrix| match (matrix.slice.dtype, matrix.is_transposed) {
            (DType::F16, true) => "f16t",
            (_, true) => "f32t",
            (dtype, false) => dtype.name(),
        });
        key(&[Size(self.batch), Size(self.m), Size(self.n), Size(self.k), Name(a), Name(b), Name(c)])
    }

    fn preferred(&self, device: &Properties) -> usize {
        configs::rule(self, device)
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        config.is_promising(self, device)
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        if matches!(config.family, Family::Matrix(_)) && !matrix::applies(self, context.device()) {
            fail!(Unsupported, "it needs f16 inputs, and 16×16×16 subgroup matrices on subgroups of 32");
        }
        let plan = config.plan(self, context.device());
        if plan.splits == 1 {
            return multiply(context, self, config.family, &plan);
        }
        // Each part of k gives a whole product of its own, and a second launch adds those up.
        let parts = context.empty(DType::F32, self.outputs() * plan.splits)?;
        let c = Matrix { slice: parts, start: 0, leading: self.n, stride: self.m * self.n, ..self.c };
        multiply(context, &Problem { c, result: parts, alpha: 1.0, beta: 0.0, ..*self }, config.family, &plan)?;
        sum_splits(context, self, &plan, parts)
    }

    fn tolerance(&self) -> Tolerance {
        // A long sum in another order drifts further than the default allows.
        let drift = 1e-4 * (self.k as f64 / 16384.0).sqrt().max(1.0);
        if self.result.dtype == DType::F32 { Tolerance::Relative(drift) } else { Tolerance::Default }
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    let result = Slice { handle: crate::data::HandleId(0), dtype: DType::F32, offset: 0, length: 0 };
    let c = Matrix { slice: result, start: 0, leading: 0, stride: 0, is_transposed: false, quads: None };
    let b = Matrix { is_transposed: true, ..c };
    let a = Matrix { slice: Slice { dtype: DType::F16, ..result }, ..b };
    let problem = Problem { m: 100, n: 30, k: 1000, batch: 3, alpha: 1.0, beta: 0.0, a, b, c, result };
    assert_eq!(problem.key(), "4 128 32 1024 f16t f32t f32");
    let configs = Gemm::configs();
    assert_eq!(configs[1], r#"{"family":"tiled","tile":[32,32,16],"thread":[4,4],"stages":1,"splitTo":1024}"#);
    assert_eq!(configs[4], r#"{"family":"vector","lanes":8,"splitTo":1024}"#);
    assert_eq!(configs[29], r#"{"family":"matrix","tile":[128,256,32],"subgroups":[2,4],"splitTo":0}"#);
}
