//! All that the text of a GEMM kernel depends on, and the definitions that the families share.

use super::configs::{Family, Plan};
use super::layout::Matrix;
use super::problem::Problem;
use super::teams;
use crate::data::DType;
use crate::device::Properties;
use crate::ops::preprocessor::Definitions;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    family: Family,
    pub a: Operand,
    pub b: Operand,
    pub output_format: OutputFormat,
    /// Whether WGSL has `dot4I8Packed`, where the sums are exact.
    pub has_packed_dots: bool,
    /// Only the vector family has a text for each case.
    pub matrix_is_a: bool,
    /// Only the matrix family has a text for each case.
    pub is_aligned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    pub dtype: DType,
    is_transposed: bool,
    /// Whether k runs along the rows that the buffer stores.
    pub is_along_k: bool,
    /// How many neighbouring elements a thread fetches together.
    pub run: u64,
    weights: Option<WeightFormat>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WeightFormat {
    bits: u64,
    has_half_scales: bool,
    has_zero_points: bool,
}

/// The dtypes of the sums and of the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OutputFormat {
    pub sum: DType,
    result: DType,
    /// Whether c is bound as quads of sums, as only the parts of a split k can be.
    is_in_quads: bool,
}

impl OutputFormat {
    pub fn of(problem: &Problem) -> OutputFormat {
        OutputFormat { sum: problem.sum_dtype(), result: problem.c.slice.dtype, is_in_quads: false }
    }

    /// What `parameters.wgsl` and `result.wgsl` need.
    pub fn definitions(&self) -> Definitions {
        let holds = |dtype| self.result == dtype && !self.is_in_quads;
        Definitions::new()
            .with("sum_type", self.sum.name())
            .with("c_is_float", holds(DType::F32))
            .with("c_is_half", holds(DType::F16))
            .with("c_is_integer", holds(DType::I32))
            .with("c_is_in_quads", self.is_in_quads)
            .with_file("parameters.wgsl", include_str!("parameters.wgsl"))
            .with_file("result.wgsl", include_str!("result.wgsl"))
            .with_file("to_f16.wgsl", include_str!("../primitive/to_f16.wgsl"))
    }
}

impl Variant {
    pub fn of(problem: &Problem, family: Family, plan: &Plan, is_aligned: bool, device: &Properties) -> Variant {
        let operand = |matrix: &Matrix, is_along_k, run, weights| Operand {
            dtype: matrix.slice.dtype,
            is_transposed: matrix.is_transposed,
            is_along_k,
            run,
            weights,
        };
        let weights = problem.weights.map(|weights| WeightFormat {
            bits: weights.bits,
            has_half_scales: weights.scales.dtype == DType::F16,
            has_zero_points: weights.zero_points.is_some(),
        });
        let (Problem { a, b, .. }, [a_run, b_run]) = (problem, family.runs(problem));
        let stores_quads = matches!(family, Family::Tiled(_) | Family::Quantized(_));
        Variant {
            family: family.fitted_to(device),
            a: operand(a, !a.is_transposed, a_run, None),
            b: operand(b, b.is_transposed, b_run, weights),
            output_format: OutputFormat { is_in_quads: stores_quads && plan.splits > 1, ..OutputFormat::of(problem) },
            has_packed_dots: problem.is_exact && device.check_requires("packed_4x8_integer_dot_product").is_ok(),
            matrix_is_a: matches!(family, Family::Vector(_)) && teams::matrix_is_a(problem),
            is_aligned: matches!(family, Family::Matrix(_)) && is_aligned,
        }
    }

    pub fn definitions(&self) -> Definitions {
        match self.family {
            Family::Tiled(tile) => tile.definitions(self),
            Family::Matrix(tile) => tile.definitions(self),
            Family::Vector(team) | Family::Quantized(team) => team.definitions(self),
        }
    }

    /// What every family needs. `fields` gives the family's own for a and for b, by their places.
    pub fn shared_definitions(&self, fields: impl Fn(usize, &Operand) -> Definitions) -> Definitions {
        let item = |place: usize, name: &str, operand: &Operand| {
            (name.into(), operand.described(fields(place, operand)).with("binding", 2 + 2 * place as u64))
        };
        (self.output_format.definitions())
            .with("operands", vec![item(0, "a", &self.a), item(1, "b", &self.b)])
            .with_file("operands.wgsl", include_str!("operands.wgsl"))
            .with_file("from_f16.wgsl", include_str!("../primitive/from_f16.wgsl"))
            .with_file("weights.wgsl", include_str!("weights.wgsl"))
    }

    /// The same, and what `tiles.wgsl` needs. A cell of a tile holds `cell_depth` steps of k.
    pub fn tile_definitions(
        &self,
        [rows, columns, lines]: [u32; 3],
        cell_depth: u64,
        threads: u32,
        fields: impl Fn(usize) -> Definitions,
    ) -> Definitions {
        let depth = u64::from(lines) * cell_depth;
        let with_loads = |place: usize, operand: &Operand| {
            let parts = if operand.is_along_k { 1 } else { cell_depth };
            let loads = u64::from([rows, columns][place]) * depth / (operand.run * parts) / u64::from(threads);
            fields(place).with("loads", loads).with("parts", parts)
        };
        (self.shared_definitions(with_loads))
            .with("rows", rows)
            .with("columns", columns)
            .with("depth", depth)
            .with("threads", threads)
            .with("alignments", Vec::from(["aligned", "unaligned"].map(|name| (name.into(), Definitions::new()))))
            .with_file("tiles.wgsl", include_str!("tiles.wgsl"))
    }
}

impl Operand {
    /// Adds what `operands.wgsl` and `weights.wgsl` need.
    fn described(&self, fields: Definitions) -> Definitions {
        let fields = (fields.with("run", self.run))
            .with("is_transposed", self.is_transposed)
            .with("is_along_k", self.is_along_k)
            .with("is_quantized", self.weights.is_some());
        if let Some(WeightFormat { bits, has_half_scales, has_zero_points }) = self.weights {
            return (fields.with("bits", bits))
                .with("has_half_scales", has_half_scales)
                .with("has_zero_points", has_zero_points);
        }
        let (size, words) = (self.dtype.size(), self.run * self.dtype.size() / 4);
        let (run_type, run_padding) = match words {
            1 => ("u32", "vec3u()"),
            2 => ("vec2u", "vec2u()"),
            _ => ("vec4u", ""),
        };
        (fields.with("bits", 8 * size))
            .with("fills_word", size == 4)
            .with("is_half", self.dtype == DType::F16)
            .with("widened", self.dtype.widened().name())
            .with("run_type", run_type)
            .with("run_padding", run_padding)
            .with("unaligned_words", if size == 4 { words } else { words + 1 })
    }
}
