//! GEMM's kernels, put together from the parts that all families share, and their launches.

use super::configs::{CONFIGS, Config, Family, Plan};
use super::problem::{Matrix, Problem};
use super::{matrix, vector};
use crate::data::{DType, Slice, Value};
use crate::error::Result;
use crate::ops::template::fill;
use crate::runtime::Runtime;
use crate::text::Key;
use crate::wgsl::include_wgsl;

/// Ends a key with all that a kernel's text takes from the problem.
pub fn with_variant(key: Key, Problem { a, b, c, .. }: &Problem) -> String {
    let name = |matrix: &Matrix| {
        let names = if matrix.slice.dtype == DType::F16 { [" f16", " f16t"] } else { [" f32", " f32t"] };
        names[usize::from(matrix.is_transposed)]
    };
    key.text(name(a)).text(name(b)).text(name(c)).0
}

fn prelude(problem: &Problem) -> String {
    let is_half = problem.c.slice.dtype == DType::F16;
    let output = if is_half { include_wgsl!("output_f16.wgsl") } else { include_wgsl!("output_f32.wgsl") };
    [include_wgsl!("common.wgsl"), output].concat()
}

const AS_FLOATS: &str = "alias Element = f32; alias Quad = vec4f;
fn to_quad(elements: vec4f) -> Quad { return elements; }\n";
const AS_HALF_BITS: &str = "alias Element = u32; alias Quad = vec2u;
fn to_quad(bits: vec4u) -> Quad { return bits.xz | (bits.yw << vec2(16u)); }\n";

fn operand(name: &str, binding: u32, matrix: &Matrix, keeps_bits: bool) -> String {
    let [word, quad_word, per_word, element, quad] = match matrix.slice.dtype {
        DType::F16 if keeps_bits => ["u32", "vec2u", "2u", "extractBits(word, index % 2u * 16u, 16u)", "words"],
        DType::F16 => [
            "u32",
            "vec2u",
            "2u",
            "unpack2x16float(extractBits(word, index % 2u * 16u, 16u)).x",
            "vec4f(unpack2x16float(words.x), unpack2x16float(words.y))",
        ],
        _ => ["f32", "vec4f", "1u", "word", "words"],
    };
    fill(
        include_wgsl!("operand.wgsl"),
        &[
            ("binding", &binding),
            ("word", &word),
            ("quad_word", &quad_word),
            ("per_word", &per_word),
            ("element", &element),
            ("quad", &quad),
            ("x", &name),
        ],
    )
}

fn product_wgsl(problem: &Problem, family: Family) -> String {
    let (directives, types, main) = match family {
        Family::Tiled(tile) => ("", AS_FLOATS, tile.wgsl(problem)),
        Family::Vector { lanes } => ("", AS_FLOATS, vector::wgsl(problem, lanes)),
        Family::Matrix(tile) => (matrix::DIRECTIVES, AS_HALF_BITS, tile.wgsl(problem)),
    };
    let keeps_bits = matches!(family, Family::Matrix(_));
    let (a, b) = (operand("a", 2, &problem.a, keeps_bits), operand("b", 4, &problem.b, keeps_bits));
    [directives, types, &prelude(problem), &a, &b, &main].concat()
}

/// f16 travels as words, so that no device needs `shader-f16`. Nothing empty can be bound, so zeros stand in.
fn argument(slice: Slice, least_elements: u64) -> Value {
    match slice.dtype {
        _ if slice.length < least_elements => Value::Packed(vec![0; 16]),
        DType::F16 => slice.words().into(),
        _ => slice.into(),
    }
}

/// The struct in `common.wgsl`.
fn uniform(problem: &Problem, plan: &Plan) -> Value {
    let Problem { m, n, k, alpha, beta, a, b, c, .. } = problem;
    let sizes =
        [*m, *n, *k, a.leading, b.leading, c.leading, a.stride, b.stride, c.stride, plan.splits, plan.split_depth];
    let mut words = [0; 15];
    for place in 0..sizes.len() {
        words[place] = sizes[place] as u32;
    }
    [words[11], words[12]] = [a.quads.is_some().into(), b.quads.is_some().into()];
    [words[13], words[14]] = [DType::F32.encode(*alpha), DType::F32.encode(*beta)];
    Value::packed(&words)
}

pub fn multiply(runtime: &Runtime, problem: &Problem, config: &Config, plan: &Plan) -> Result<()> {
    let Problem { a, b, c, .. } = problem;
    let place = CONFIGS.iter().position(|listed| listed.family == config.family).unwrap_or(0);
    let form = match config.family {
        Family::Tiled(_) => false,
        Family::Vector { .. } => vector::matrix_is_a(problem),
        Family::Matrix(_) => problem.has_quads(),
    };
    let key = with_variant(Key::new("gemm").number(2 * place as u64 + u64::from(form)), problem);
    let kernel = runtime.kernel_of_text("gemm", &key, &|| product_wgsl(problem, config.family))?;
    let args = [
        ("p", uniform(problem, plan)),
        ("c", argument(c.slice, 1)),
        ("a", argument(a.slice, 1)),
        ("a_quads", argument(a.quads.unwrap_or(a.slice), 4)),
        ("b", argument(b.slice, 1)),
        ("b_quads", argument(b.quads.unwrap_or(b.slice), 4)),
    ];
    runtime.launch_with(&kernel, &args, [plan.tiles[0], plan.tiles[1], problem.batch * plan.splits])
}

pub fn sum_splits(runtime: &Runtime, problem: &Problem, plan: &Plan, parts: Slice) -> Result<()> {
    let key = Key::new("gemm sum ").text(problem.c.slice.dtype.name()).0;
    let kernel = runtime.kernel_of_text("gemm sum", &key, &|| prelude(problem) + include_wgsl!("sum_splits.wgsl"))?;
    let args = [("p", uniform(problem, plan)), ("c", argument(problem.c.slice, 1)), ("parts", parts.into())];
    let outputs = u64::from(kernel.program.entry.workgroup_size[0]);
    runtime.launch_with(&kernel, &args, [(problem.m * problem.n).div_ceil(outputs), 1, problem.batch])
}
