//! A checked GEMM as the tuner sees it.

use super::configs::{self, Config};
use super::kernels::{multiply, sum_splits};
use super::layout::Matrix;
use super::problem::Problem;
use super::{Gemm, rule};
use crate::data::DType;
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::ops::snippet::Snippet;
use crate::ops::tuned::KeyPart::{Name, Size};
use crate::ops::tuned::{Tolerance, Tuned, key};
use crate::ops::{Builtin, Context};

pub struct Product<'a, 'text> {
    pub problem: &'a Problem,
    pub epilogue: Option<&'a Snippet<'text>>,
}

impl Tuned for Product<'_, '_> {
    const NAME: &'static str = Gemm::NAME;
    type Config = Config;
    const CONFIGS: &'static [Config] = configs::CONFIGS;

    fn describe(config: &Config) -> String {
        config.describe()
    }

    /// A product with an epilogue has a key of its own. The epilogue may magnify rounding until right configurations
    /// seem wrong, and that must not decide a plain product's winner.
    fn key(&self) -> String {
        let Problem { m, n, k, a, b, c, weights, .. } = self.problem;
        let b = weights.map_or(name_in_key(b), |weights| if weights.bits == 4 { "q4" } else { "q8" });
        let [products, m, n, k] = [self.problem.products(), *m, *n, *k].map(Size);
        let parts = [products, m, n, k, Name(name_in_key(a)), Name(b), Name(name_in_key(c)), Name("epilogue")];
        key(&parts[..parts.len() - usize::from(self.epilogue.is_none())])
    }

    fn preferred(&self, device: &Properties) -> usize {
        rule::untuned(self.problem, device)
    }

    fn is_promising(&self, config: &Config, device: &Properties) -> bool {
        rule::is_promising(config, self.problem, device)
    }

    fn launch(&self, context: &Context, config: &Config) -> Result<()> {
        let Product { problem, epilogue } = *self;
        if let Some(need) = config.family.unmet_need(problem, context.device()) {
            fail!(Unsupported, "it needs {need}");
        }
        let plan = config.plan(problem, context.device());
        if plan.splits == 1 {
            return multiply(context, problem, epilogue, config.family, &plan);
        }
        // Each part of k gives a whole product of its own, and a second launch adds those up.
        let leading = problem.n.next_multiple_of(4);
        let size = problem.m * leading;
        let parts = context.empty(problem.sum_dtype(), size * problem.products() * plan.splits)?;
        let c = Matrix { slice: parts, start: 0, leading, strides: [problem.batch[1] * size, size], ..problem.c };
        let in_parts = Problem { c, result: parts, alpha: 1.0, beta: 0.0, ..*problem };
        multiply(context, &in_parts, None, config.family, &plan)?;
        sum_splits(context, problem, epilogue, &plan, parts)
    }

    fn has_snippet(&self) -> bool {
        self.epilogue.is_some()
    }

    fn tolerance(&self) -> Tolerance {
        // A long sum in another order drifts further than the default allows.
        let drift = 1e-4 * (self.problem.k as f64 / 16384.0).sqrt().max(1.0);
        if self.problem.result.dtype == DType::F32 { Tolerance::Relative(drift) } else { Tolerance::Default }
    }
}

fn name_in_key(matrix: &Matrix) -> &'static str {
    match matrix.slice.dtype {
        dtype if !matrix.is_transposed => dtype.name(),
        DType::F16 => "f16t",
        DType::I16 => "i16t",
        DType::I8 => "i8t",
        DType::U8 => "u8t",
        _ => "f32t",
    }
}

#[test]
fn keys_and_descriptions_are_as_stored_tuning_has_them() {
    use crate::data::{HandleId, Slice};
    let result = Slice { handle: HandleId(0), dtype: DType::F32, offset: 0, length: 0 };
    let c =
        Matrix { slice: result, room: 0, start: 0, leading: 0, strides: [0; 2], is_transposed: false, stored: [0; 2] };
    let b = Matrix { is_transposed: true, ..c };
    let a = Matrix { slice: Slice { dtype: DType::F16, ..result }, ..b };
    let problem = Problem {
        m: 100,
        n: 30,
        k: 1000,
        batch: [1, 3],
        alpha: 1.0,
        beta: 0.0,
        a,
        b,
        c,
        weights: None,
        is_exact: false,
        result,
    };
    assert_eq!(Product { problem: &problem, epilogue: None }.key(), "4 128 32 1024 f16t f32t f32");
    let configs = Gemm::configs();
    assert_eq!(configs[1], r#"{"family":"tiled","tile":[32,32,16],"thread":[4,4],"stages":1,"splitTo":1024}"#);
    assert_eq!(configs[4], r#"{"family":"vector","lanes":8,"splitTo":1024}"#);
    assert_eq!(configs[29], r#"{"family":"matrix","tile":[128,256,32],"subgroups":[2,4],"splitTo":0}"#);
}
