//! A GEMM's arguments, checked.

use crate::data::{DType, Slice, Value};
use crate::error::{Error, Result};
use crate::fail;
use crate::runtime::Runtime;

/// Kernels index with u32, and add a tile's size to a dimension.
const MAX_DIMENSION: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Matrix {
    /// Cut to the elements that are used.
    pub slice: Slice,
    pub leading: u64,
    pub stride: u64,
    pub is_transposed: bool,
    /// The slice up to a multiple of four elements, if every row starts on one and the buffer is that long.
    pub quads: Option<Slice>,
}

#[derive(Clone, Copy)]
pub struct Problem {
    pub m: u64,
    pub n: u64,
    pub k: u64,
    pub batch: u64,
    pub alpha: f64,
    pub beta: f64,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
    /// What the call returns: the app's `c`, or a new buffer.
    pub result: Slice,
}

const OPTIONS: [&str; 16] = [
    "m",
    "n",
    "k",
    "transposeA",
    "transposeB",
    "alpha",
    "beta",
    "lda",
    "ldb",
    "ldc",
    "batch",
    "strideA",
    "strideB",
    "strideC",
    "c",
    "dtype",
];

fn dimension(value: &Value) -> Result<u64> {
    match value.count()? {
        size if size >= MAX_DIMENSION => {
            Err(Error::limit("the size", size, "on a GEMM's dimensions", MAX_DIMENSION - 1))
        }
        size => Ok(size),
    }
}

fn factor(value: &Value) -> Result<f64> {
    value.number().ok().filter(|&it| (it as f32).is_finite()).ok_or_else(|| value.mismatch("a finite number"))
}

fn float_buffer(value: &Value) -> Result<Slice> {
    value.buffer().ok().filter(|slice| slice.dtype.is_float()).ok_or_else(|| value.mismatch("a buffer of f32 or f16"))
}

/// How a matrix lies in its buffer.
#[derive(Clone, Copy)]
struct Arrangement {
    name: &'static str,
    rows: u64,
    columns: u64,
    leading: u64,
    stride: u64,
    batch: u64,
    is_transposed: bool,
}

impl Arrangement {
    fn read(options: &Value, names: [&'static str; 4], mut shape: [u64; 2], batch: u64) -> Result<Arrangement> {
        let [name, transpose, leading_name, stride_name] = names;
        let is_transposed = options.optional(transpose, Value::flag)? == Some(true);
        shape.rotate_left(is_transposed.into());
        let [rows, columns] = shape;
        let leading = options.optional(leading_name, dimension)?.unwrap_or(columns);
        if leading < columns {
            fail!(InvalidArgument, "{leading_name} is {leading}, but a stored row of {name} has {columns} elements");
        }
        let stride = options.optional(stride_name, dimension)?.unwrap_or(rows * leading);
        Ok(Arrangement {
            name,
            rows,
            columns,
            leading,
            stride: if batch > 1 { stride } else { 0 },
            batch,
            is_transposed,
        })
    }

    fn extent_of_one(&self) -> u64 {
        if self.rows == 0 || self.columns == 0 { 0 } else { (self.rows - 1) * self.leading + self.columns }
    }

    fn extent(&self) -> u64 {
        match self.extent_of_one() {
            one if one > 0 && self.batch > 0 => (self.batch - 1).saturating_mul(self.stride).saturating_add(one),
            _ => 0,
        }
    }

    /// Batches follow each other, or lie side by side within the rows.
    fn has_disjoint_batches(&self) -> bool {
        let side_by_side =
            self.stride >= self.columns && self.extent() - self.extent_of_one() + self.columns <= self.leading;
        self.batch < 2 || self.stride >= self.extent_of_one() || side_by_side
    }

    fn within(&self, buffer: Slice) -> Result<Matrix> {
        let (Arrangement { name, rows, columns, leading, stride, batch, is_transposed }, extent) =
            (*self, self.extent());
        if extent > buffer.length {
            let shape = format!("{batch} × {rows} × {columns}, with rows {leading} apart");
            fail!(InvalidArgument, "{name} needs {extent} elements ({shape}), but its buffer has {}", buffer.length);
        }
        let first = |length| Slice { length, ..buffer };
        let is_aligned = (leading.is_multiple_of(4) || rows == 1) && stride.is_multiple_of(4);
        let quads = Some(extent.next_multiple_of(4)).filter(|&length| is_aligned && length <= buffer.length).map(first);
        Ok(Matrix { slice: first(extent), leading, stride, is_transposed, quads })
    }
}

impl Problem {
    /// Allocates the result, unless the app gave one.
    pub fn read(runtime: &Runtime, a: &Value, b: &Value, options: &Value) -> Result<Problem> {
        options.allow_only(&OPTIONS)?;
        let size = |name| options.required(name, dimension);
        let (m, n, k, batch) = (size("m")?, size("n")?, size("k")?, options.optional("batch", dimension)?.unwrap_or(1));
        let input = |given, names: [&'static str; 4], shape| {
            let buffer = float_buffer(given).and_then(|buffer| runtime.region(&buffer).map(|_| buffer));
            let buffer = buffer.map_err(|error| error.within(format_args!("{}", names[0])))?;
            Arrangement::read(options, names, shape, batch)?.within(buffer)
        };
        let a = input(a, ["a", "transposeA", "lda", "strideA"], [m, k])?;
        let b = input(b, ["b", "transposeB", "ldb", "strideB"], [k, n])?;
        let (alpha, beta) =
            (options.optional("alpha", factor)?.unwrap_or(1.0), options.optional("beta", factor)?.unwrap_or(0.0));

        let arrangement = Arrangement::read(options, ["c", "", "ldc", "strideC"], [m, n], batch)?;
        if arrangement.extent() > 0 && !arrangement.has_disjoint_batches() {
            fail!(InvalidArgument, "strideC is {}, so the batches of c would overlap", arrangement.stride);
        }
        let dtype = [DType::F32, DType::F16][options.choice("dtype", &["f32", "f16"])?];
        let (result, beta) = match options.optional("c", float_buffer)? {
            Some(c) if c.dtype != dtype && !options.get("dtype").is_nothing() => {
                fail!(InvalidArgument, "dtype is {}, but c holds {}", dtype.name(), c.dtype.name())
            }
            Some(c) => (c, beta),
            // A new c is zeros, of which beta adds nothing. Any gaps in it stay so.
            None => {
                let whole_rows =
                    m * arrangement.leading + arrangement.extent().saturating_sub(arrangement.extent_of_one());
                let length = if arrangement.extent() == 0 { 0 } else { whole_rows };
                (runtime.allocate(dtype, length, length != (m * n).saturating_mul(batch))?, 0.0)
            }
        };
        let written = runtime.writable_region(&result).map_err(|error| error.within(format_args!("c")))?;
        let c = arrangement.within(result)?;
        for (name, input) in [("a", a), ("b", b)] {
            if runtime.region(&input.quads.unwrap_or(input.slice))?.overlaps(&written) {
                fail!(Aliasing, "c is written and overlaps {name}");
            }
        }
        Ok(Problem { m, n, k, batch, alpha, beta, a, b, c, result })
    }

    pub fn outputs(&self) -> u64 {
        (self.m * self.n).saturating_mul(self.batch)
    }

    pub fn has_quads(&self) -> bool {
        self.a.quads.is_some() && self.b.quads.is_some()
    }

    /// Whether the result's earlier contents play no part.
    pub fn overwrites_result(&self) -> bool {
        self.beta == 0.0 && self.outputs() == self.result.length
    }
}
