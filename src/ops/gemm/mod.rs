//! c = alpha · op(a) · op(b) + beta · c. Sizes are uniforms, so a new shape compiles nothing.

mod configs;
mod host;
mod kernels;
mod matrix;
mod problem;
mod side;
mod tiled;
mod vector;

use super::builtin::{Builtin, run_tuned};
use crate::data::{DType, Slice, Value};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::tune::{Tolerance, Tuner, bucket};
use configs::{Config, Family};
use kernels::{multiply, sum_splits, with_variant};
use problem::{Matrix, Problem};
use std::rc::Rc;

pub struct Gemm {
    problem: Problem,
    device: Rc<Properties>,
}

pub fn gemm(tuner: &Tuner, a: &Value, b: &Value, options: &Value) -> Result<Slice> {
    let runtime = &tuner.runtime;
    let problem = Problem::read(runtime, a, b, options)?;
    if problem.outputs() > 0 {
        let inputs = [problem.a.slice, problem.b.slice, problem.result];
        let inputs = &inputs[..if problem.overwrites_result() { 2 } else { 3 }];
        let on_host = move |bytes| Ok(vec![host::gemm(&problem, bytes)]);
        runtime.with_host_version(inputs, &[problem.result], on_host, &mut || {
            run_tuned(tuner, &Gemm { problem, device: runtime.properties() })
        })?;
    }
    Ok(problem.result)
}

impl Builtin for Gemm {
    const NAME: &'static str = "gemm";
    type Config = Config;
    const CONFIGS: &'static [Config] = configs::CONFIGS;

    fn describe(config: &Config) -> String {
        config.describe()
    }

    fn key(&self) -> String {
        let Problem { m, n, k, batch, .. } = self.problem;
        let sizes = Key::new("").number(bucket(batch)).number(bucket(m)).number(bucket(n)).number(bucket(k));
        with_variant(sizes, &self.problem)
    }

    fn preferred(&self, _runtime: &Runtime) -> usize {
        configs::rule(&self.problem, &self.device)
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        config.is_promising(&self.problem, device)
    }

    fn launch(&self, runtime: &Runtime, config: &Config) -> Result<()> {
        let (problem, plan) = (&self.problem, config.plan(&self.problem));
        if matches!(config.family, Family::Matrix(_)) && !matrix::applies(problem, &self.device) {
            fail!(Unsupported, "it needs f16 inputs, and 16×16×16 subgroup matrices on subgroups of 32");
        }
        if problem.overwrites_result() {
            runtime.discard(&problem.result)?;
        }
        if plan.splits == 1 {
            return multiply(runtime, problem, config, &plan);
        }
        let parts = runtime.allocate(DType::F32, problem.outputs() * plan.splits, false)?;
        let c = Matrix { slice: parts, leading: problem.n, stride: problem.m * problem.n, ..problem.c };
        multiply(runtime, &Problem { c, alpha: 1.0, beta: 0.0, ..*problem }, config, &plan)?;
        sum_splits(runtime, problem, &plan, parts)
    }

    fn tolerance(&self) -> Tolerance {
        // A long sum in another order drifts further than the default allows.
        let drift = 1e-4 * (self.problem.k as f64 / 16384.0).sqrt().max(1.0);
        if self.problem.result.dtype == DType::F32 { Tolerance::Relative(drift) } else { Tolerance::Default }
    }
}
