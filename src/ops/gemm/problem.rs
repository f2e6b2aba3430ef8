//! A GEMM's arguments, checked.

use super::{Gemm, Options};
use crate::data::{DType, Slice};
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::Region;
use crate::ops::Context;

/// Kernels index with u32, and add a tile's size to a dimension.
const MAX_DIMENSION: u64 = (1 << 31) - 1;

#[derive(Clone, Copy)]
pub struct Matrix {
    /// Cut to the elements that are used.
    pub slice: Slice,
    /// The element at which the slice begins in its binding.
    pub start: u32,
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

impl Problem {
    /// Allocates the result, unless the app gave one.
    pub fn check(context: &Context, Gemm { a, b, options }: &Gemm) -> Result<Problem> {
        check_numbers(options)?;
        let (&Options { m, n, k, .. }, batch) = (options, options.batch.unwrap_or(1));
        let a_region = check_floats(a).and_then(|()| context.region(a)).map_err(|error| error.within("a"))?;
        let b_region = check_floats(b).and_then(|()| context.region(b)).map_err(|error| error.within("b"))?;
        let a =
            Shape::new("a", [m, k], options.transpose_a, options.lda, options.stride_a, batch)?.place(context, a)?;
        let b =
            Shape::new("b", [k, n], options.transpose_b, options.ldb, options.stride_b, batch)?.place(context, b)?;

        let shape = Shape::new("c", [m, n], false, options.ldc, options.stride_c, batch)?;
        if shape.extent() > 0 && !shape.has_disjoint_batches() {
            fail!(InvalidArgument, "strideC is {}, so the batches of c would overlap", shape.stride);
        }
        let (result, beta) = match options.c {
            Some(c) => {
                check_given_result(context, &c, options.dtype, [("a", &a, a_region), ("b", &b, b_region)])?;
                (c, options.beta.unwrap_or(0.0))
            }
            // A new c counts as zeros, of which beta adds nothing.
            None => (shape.allocate(context, options.dtype.unwrap_or(DType::F32))?, 0.0),
        };
        let (alpha, c) = (options.alpha.unwrap_or(1.0), shape.place(context, &result)?);
        Ok(Problem { m, n, k, batch, alpha, beta, a, b, c, result })
    }

    pub fn outputs(&self) -> u64 {
        (self.m * self.n).saturating_mul(self.batch)
    }

    /// Whether the result's earlier contents play no part.
    pub fn overwrites_result(&self) -> bool {
        self.beta == 0.0 && self.outputs() == self.result.length
    }
}

fn check_numbers(options: &Options) -> Result<()> {
    let sizes = [
        ("m", Some(options.m)),
        ("n", Some(options.n)),
        ("k", Some(options.k)),
        ("batch", options.batch),
        ("lda", options.lda),
        ("ldb", options.ldb),
        ("ldc", options.ldc),
        ("strideA", options.stride_a),
        ("strideB", options.stride_b),
        ("strideC", options.stride_c),
    ];
    if let Some((name, Some(size))) = sizes.into_iter().find(|(_, size)| *size > Some(MAX_DIMENSION)) {
        return Err(Error::limit("the size", size, "on a GEMM's dimensions", MAX_DIMENSION).within(name));
    }
    for (name, factor) in [("alpha", options.alpha), ("beta", options.beta)] {
        if let Some(factor) = factor.filter(|&factor| !(factor as f32).is_finite()) {
            fail!(InvalidArgument, "{name}: expected a finite number that fits f32, got {factor:e}");
        }
    }
    if let Some(dtype) = options.dtype.filter(|dtype| !dtype.is_float()) {
        fail!(InvalidArgument, "dtype: expected \"f32\" or \"f16\", got \"{}\"", dtype.name());
    }
    Ok(())
}

fn check_floats(slice: &Slice) -> Result<()> {
    if !slice.dtype.is_float() {
        fail!(InvalidArgument, "expected a buffer of f32 or f16, got {slice}");
    }
    Ok(())
}

/// Each input comes with the region of its whole buffer.
fn check_given_result(
    context: &Context,
    c: &Slice,
    dtype: Option<DType>,
    inputs: [(&str, &Matrix, Region); 2],
) -> Result<()> {
    let written = check_floats(c).and_then(|()| context.writable_region(c)).map_err(|error| error.within("c"))?;
    if let Some(dtype) = dtype.filter(|&dtype| dtype != c.dtype) {
        fail!(InvalidArgument, "dtype is {}, but c holds {}", dtype.name(), c.dtype.name());
    }
    for (name, input, buffer) in inputs {
        let read = Region { bytes: input.quads.unwrap_or(input.slice).byte_length(), ..buffer };
        if read.overlaps(&written) {
            fail!(Aliasing, "c is written and overlaps {name}");
        }
    }
    Ok(())
}

/// How a batch of matrices lies in a buffer. Rows and columns are as stored.
#[derive(Clone, Copy)]
struct Shape {
    name: &'static str,
    rows: u64,
    columns: u64,
    leading: u64,
    stride: u64,
    batch: u64,
    is_transposed: bool,
}

impl Shape {
    fn new(
        name: &'static str,
        [rows, columns]: [u64; 2],
        is_transposed: bool,
        leading: Option<u64>,
        stride: Option<u64>,
        batch: u64,
    ) -> Result<Shape> {
        let (rows, columns) = if is_transposed { (columns, rows) } else { (rows, columns) };
        let leading = leading.unwrap_or(columns);
        if leading < columns {
            fail!(InvalidArgument, "ld{name} is {leading}, but a stored row of {name} has {columns} elements");
        }
        let stride = if batch > 1 { stride.unwrap_or(rows * leading) } else { 0 };
        Ok(Shape { name, rows, columns, leading, stride, batch, is_transposed })
    }

    /// The elements from the first of one matrix to its last.
    fn extent_of_one(&self) -> u64 {
        if self.rows == 0 || self.columns == 0 { 0 } else { (self.rows - 1) * self.leading + self.columns }
    }

    /// The same for the whole batch.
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

    /// A buffer for a result of this shape, with its last row whole. Any gaps between rows or matrices hold zeros.
    fn allocate(&self, context: &Context, dtype: DType) -> Result<Slice> {
        let length = match self.extent() {
            0 => 0,
            extent => extent.saturating_add(self.leading - self.columns),
        };
        let has_gaps = length != (self.rows * self.columns).saturating_mul(self.batch);
        if has_gaps { context.zeros(dtype, length) } else { context.empty(dtype, length) }
    }

    fn place(&self, context: &Context, buffer: &Slice) -> Result<Matrix> {
        let (Shape { name, rows, columns, leading, stride, batch, is_transposed }, extent) = (*self, self.extent());
        if extent > buffer.length {
            let shape = format!("{batch} × {rows} × {columns}, with rows {leading} apart");
            fail!(InvalidArgument, "{name} needs {extent} elements ({shape}), but its buffer has {}", buffer.length);
        }
        let slice = Slice { length: extent, ..*buffer };
        let start = if extent == 0 { 0 } else { context.start_of(&slice) };
        let is_aligned =
            start.is_multiple_of(4) && (leading.is_multiple_of(4) || rows == 1) && stride.is_multiple_of(4);
        // Right at the limit on a binding's size, the longer range could be bound from another start.
        let quads = Some(Slice { length: extent.next_multiple_of(4), ..*buffer })
            .filter(|quads| is_aligned && quads.length <= buffer.length && context.start_of(quads) == start);
        Ok(Matrix { slice, start, leading, stride, is_transposed, quads })
    }
}
