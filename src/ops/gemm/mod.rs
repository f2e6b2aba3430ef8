//! c = alpha · op(a) · op(b) + beta · c. Sizes are uniforms, so a new shape compiles nothing.

mod configs;
mod host;
mod problem;
mod tiled;
mod vector;

use super::builtin::{Builtin, run_tuned};
use super::template::fill;
use crate::data::{DType, Slice, Value};
use crate::device::Limit;
use crate::error::Result;
use crate::runtime::Runtime;
use crate::tune::{Tolerance, Tuner, bucket};
use configs::{Config, Family, Plan};
use problem::{Matrix, Problem};

pub struct Gemm(Problem);

pub fn gemm(tuner: &Tuner, a: &Value, b: &Value, options: &Value) -> Result<Slice> {
    let runtime = &tuner.runtime;
    let problem = Problem::read(runtime, a, b, options)?;
    if problem.outputs() > 0 {
        let inputs = [problem.a.slice, problem.b.slice, problem.result];
        let inputs = &inputs[..if problem.overwrites_result() { 2 } else { 3 }];
        let on_host = move |bytes| Ok(vec![host::gemm(&problem, bytes)]);
        runtime.with_host_version(inputs, &[problem.result], on_host, &mut || run_tuned(tuner, &Gemm(problem)))?;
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
        let Problem { m, n, k, batch, .. } = self.0;
        format!("{} {} {} {} {}", bucket(batch), bucket(m), bucket(n), bucket(k), variant(&self.0))
    }

    fn preferred(&self, runtime: &Runtime) -> usize {
        let config = configs::rule(&self.0, &runtime.properties());
        Self::CONFIGS.iter().position(|listed| *listed == config).unwrap_or(0)
    }

    fn is_promising(&self, config: &Config) -> bool {
        config.is_promising(&self.0)
    }

    fn launch(&self, runtime: &Runtime, config: &Config) -> Result<()> {
        let (problem, plan) = (&self.0, config.plan(&self.0));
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
        let drift = 1e-4 * (self.0.k as f64 / 16384.0).sqrt().max(1.0);
        if self.0.result.dtype == DType::F32 { Tolerance::Relative(drift) } else { Tolerance::Default }
    }
}

/// All that a kernel's text takes from the problem.
fn variant(Problem { a, b, c, .. }: &Problem) -> String {
    let transposed = |matrix: &Matrix| if matrix.is_transposed { "t" } else { "" };
    let [a_type, b_type, c_type] = [a, b, c].map(|matrix| matrix.slice.dtype.name());
    [a_type, transposed(a), " ", b_type, transposed(b), " ", c_type].concat()
}

fn prelude(problem: &Problem) -> String {
    let is_half = problem.c.slice.dtype == DType::F16;
    let output = if is_half { include_str!("output_f16.wgsl") } else { include_str!("output_f32.wgsl") };
    [include_str!("common.wgsl"), output].concat()
}

fn operand_wgsl(name: &str, binding: u32, matrix: &Matrix) -> String {
    let [word, quad_word, element, quad] = match matrix.slice.dtype {
        DType::F16 => [
            "u32",
            "vec2u",
            "unpack2x16float({{x}}[index / 2u] >> (index % 2u * 16u)).x",
            "vec4f(unpack2x16float(words.x), unpack2x16float(words.y))",
        ],
        _ => ["f32", "vec4f", "{{x}}[index]", "words"],
    };
    let values: [(&str, &dyn ToString); 6] = [
        ("binding", &binding),
        ("word", &word),
        ("quad_word", &quad_word),
        ("element", &element),
        ("quad", &quad),
        ("x", &name),
    ];
    fill(include_str!("operand.wgsl"), &values)
}

/// f16 travels as words, so that no device needs `shader-f16`. Nothing empty can be bound, so zeros stand in.
fn argument(slice: Slice, least_elements: u64) -> Value {
    let bound = if slice.dtype == DType::F16 { slice.words() } else { slice };
    let zeros = || Value::Numbers(vec![0.0; (least_elements * slice.dtype.size()).div_ceil(4) as usize]);
    if slice.length < least_elements { zeros() } else { bound.into() }
}

fn uniform(problem: &Problem, plan: &Plan) -> Value {
    let Problem { m, n, k, alpha, beta, a, b, c, .. } = *problem;
    // An operand that is empty is never read, however far apart its rows and batches are said to be.
    let spacing = |elements: u64| Value::from(elements as u32);
    Value::record([
        ("m", m.into()),
        ("n", n.into()),
        ("k", k.into()),
        ("lda", a.leading.into()),
        ("ldb", b.leading.into()),
        ("ldc", c.leading.into()),
        ("stride_a", spacing(a.stride)),
        ("stride_b", spacing(b.stride)),
        ("stride_c", spacing(c.stride)),
        ("splits", plan.splits.into()),
        ("split_depth", plan.split_depth.into()),
        ("a_has_quads", a.quads.is_some().into()),
        ("b_has_quads", b.quads.is_some().into()),
        ("alpha", alpha.into()),
        ("beta", beta.into()),
    ])
}

fn grid(workgroups: [u64; 3]) -> Value {
    Value::record([("workgroups", Value::Numbers(workgroups.map(|count| count as f64).to_vec()))])
}

fn multiply(runtime: &Runtime, problem: &Problem, config: &Config, plan: &Plan) -> Result<()> {
    let Problem { a, b, c, .. } = problem;
    let generate = || {
        let main = match config.family {
            Family::Tiled(tile) => tile.wgsl(problem, runtime.properties().limits[Limit::WorkgroupMemory]),
            Family::Vector { lanes } => vector::wgsl(problem, lanes),
        };
        [prelude(problem), operand_wgsl("a", 2, a), operand_wgsl("b", 4, b), main].concat()
    };
    let place = Gemm::CONFIGS.iter().position(|listed| listed.family == config.family).unwrap_or(0);
    let orientation = matches!(config.family, Family::Vector { .. }) && vector::matrix_is_a(problem);
    let kernel =
        runtime.generated_kernel("gemm", &format!("gemm {place} {orientation} {}", variant(problem)), &generate)?;
    let args = Value::record([
        ("p", uniform(problem, plan)),
        ("c", argument(c.slice, 1)),
        ("a", argument(a.slice, 1)),
        ("a_quads", argument(a.quads.unwrap_or(a.slice), 4)),
        ("b", argument(b.slice, 1)),
        ("b_quads", argument(b.quads.unwrap_or(b.slice), 4)),
    ]);
    runtime.launch(&kernel, &args, &grid([plan.tiles[0], plan.tiles[1], problem.batch * plan.splits]))
}

fn sum_splits(runtime: &Runtime, problem: &Problem, plan: &Plan, parts: Slice) -> Result<()> {
    let key = format!("gemm sum {}", problem.c.slice.dtype.name());
    let kernel = runtime.generated_kernel("gemm sum", &key, &|| prelude(problem) + include_str!("sum_splits.wgsl"))?;
    let args =
        Value::record([("p", uniform(problem, plan)), ("c", argument(problem.c.slice, 1)), ("parts", parts.into())]);
    let outputs = u64::from(kernel.program.entry.workgroup_size[0]);
    runtime.launch(&kernel, &args, &grid([(problem.m * problem.n).div_ceil(outputs), 1, problem.batch]))
}
