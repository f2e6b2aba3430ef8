//! A GEMM's arguments, checked.

use super::layout::{Layout, LayoutOptions, Matrix};
use super::weights::Weights;
use super::{Gemm, Options, PerAxis};
use crate::data::{DType, Slice};
use crate::error::{Error, Result};
use crate::fail;
use crate::memory::Region;
use crate::ops::Context;

/// Kernels index with u32, and add a tile's size to a dimension.
const MAX_DIMENSION: u64 = (1 << 31) - 1;

#[derive(Clone, Copy)]
pub struct Problem {
    pub m: u64,
    pub n: u64,
    pub k: u64,
    /// The lengths of the outer and the inner axis.
    pub batch: [u64; 2],
    pub alpha: f64,
    pub beta: f64,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
    /// What b's bytes mean, if they are quantized.
    pub weights: Option<Weights>,
    /// Whether the sums are kept in i32, and not in f32.
    pub is_exact: bool,
    /// What the call returns: the app's `c`, or a new buffer.
    pub result: Slice,
}

impl Problem {
    /// Allocates the result, unless the app gave one.
    pub fn check(context: &Context, Gemm { a, b, options }: &Gemm) -> Result<Problem> {
        check_numbers(options)?;
        let (&Options { m, n, k, .. }, batch) = (options, options.batch.unwrap_or(PerAxis::One(1)));
        let layout = |name, size, is_transposed, leading, stride| {
            Layout::new(LayoutOptions { name, size, is_transposed, leading, stride }, batch)
        };
        let a_region = check_input(context, a).map_err(|error| error.within("a"))?;
        let b_region = check_input(context, b).map_err(|error| error.within("b"))?;
        let weights = options.quantized.map(|given| Weights::check(context, given, b, options)).transpose()?;
        let mut a = layout("a", [m, k], options.transpose_a, options.lda, options.stride_a)?.place(context, a)?;
        let mut b = match weights {
            Some(weights) => weights.as_matrix(b, n),
            None => layout("b", [k, n], options.transpose_b, options.ldb, options.stride_b)?.place(context, b)?,
        };

        let c = layout("c", [m, n], false, options.ldc, options.stride_c)?;
        c.check_disjoint()?;
        let largest_term = if weights.is_some() { None } else { largest_term_of_bytes(a.slice.dtype, b.slice.dtype) };
        let dtype = result_dtype(options, largest_term.is_some())?;
        // A sum that has wrapped is no use as a float, so where one could, f32 takes the place of i32.
        let is_exact = largest_term.is_some_and(|term| dtype == DType::I32 || term * k <= i32::MAX as u64);
        let (result, beta) = match options.c {
            Some(given) => {
                let written = context.writable_region(&given).map_err(|error| error.within("c"))?;
                keep_clear("a", &mut a, a_region, &written).and(keep_clear("b", &mut b, b_region, &written))?;
                weights.iter().try_for_each(|weights| weights.check_apart(context, &given))?;
                (given, options.beta.unwrap_or(0.0))
            }
            // A new c counts as zeros, of which beta adds nothing.
            None => (c.allocate(context, dtype)?, 0.0),
        };
        let (alpha, c) = (options.alpha.unwrap_or(1.0), c.place(context, &result)?);
        Ok(Problem { m, n, k, batch: batch.both(1), alpha, beta, a, b, c, weights, is_exact, result })
    }

    pub fn products(&self) -> u64 {
        self.batch[0] * self.batch[1]
    }

    pub fn outputs(&self) -> u64 {
        (self.m * self.n).saturating_mul(self.products())
    }

    /// Whether the result's earlier contents play no part.
    pub fn overwrites_result(&self) -> bool {
        self.beta == 0.0 && self.outputs() == self.result.length
    }

    pub fn sum_dtype(&self) -> DType {
        if self.is_exact { DType::I32 } else { DType::F32 }
    }
}

/// The largest magnitude that one term of a sum can have, if both of its factors are 8-bit integers.
fn largest_term_of_bytes(a: DType, b: DType) -> Option<u64> {
    let largest = |dtype| match dtype {
        DType::I8 => Some(128),
        DType::U8 => Some(255),
        _ => None,
    };
    Some(largest(a)? * largest(b)?)
}

fn check_numbers(options: &Options) -> Result<()> {
    let [outer, inner] = options.batch.map_or([1, 1], |batch| batch.both(1));
    let sizes = [
        ("m", Some(options.m)),
        ("n", Some(options.n)),
        ("k", Some(options.k)),
        ("batch", Some(outer.saturating_mul(inner).max(outer).max(inner))),
        ("lda", options.lda),
        ("ldb", options.ldb),
        ("ldc", options.ldc),
        ("strideA", options.stride_a.map(PerAxis::largest)),
        ("strideB", options.stride_b.map(PerAxis::largest)),
        ("strideC", options.stride_c.map(PerAxis::largest)),
    ];
    if let Some((name, Some(size))) = sizes.into_iter().find(|(_, size)| *size > Some(MAX_DIMENSION)) {
        return Err(Error::limit("the size", size, "on a GEMM's dimensions", MAX_DIMENSION).within(name));
    }
    for (name, factor) in [("alpha", options.alpha), ("beta", options.beta)] {
        if let Some(factor) = factor.filter(|&factor| !(factor as f32).is_finite()) {
            fail!(InvalidArgument, "{name}: expected a finite number that fits f32, got {factor:e}");
        }
    }
    Ok(())
}

/// Gives the region of the whole buffer.
fn check_input(context: &Context, slice: &Slice) -> Result<Region> {
    if matches!(slice.dtype, DType::I32 | DType::U32 | DType::U16) {
        fail!(InvalidArgument, "expected a buffer of f32, f16, i16, i8 or u8, got {slice}");
    }
    context.region(slice)
}

fn result_dtype(options: &Options, multiplies_bytes: bool) -> Result<DType> {
    let (name, dtype) = match (options.c, options.dtype) {
        (Some(c), Some(dtype)) if c.dtype != dtype => {
            fail!(InvalidArgument, "dtype is {}, but c holds {}", dtype.name(), c.dtype.name())
        }
        (Some(c), _) => ("c", c.dtype),
        (None, dtype) => ("dtype", dtype.unwrap_or(DType::F32)),
    };
    if dtype.is_float() {
        return Ok(dtype);
    }
    if dtype != DType::I32 || !multiplies_bytes {
        let expected = "f32 or f16, or i32 where a and b are 8-bit integers and not quantized";
        fail!(InvalidArgument, "{name}: expected {expected}, got {}", dtype.name());
    }
    let changes = [
        ("alpha", options.alpha.is_some_and(|alpha| alpha != 1.0)),
        ("beta", options.beta.is_some_and(|beta| beta != 0.0)),
        ("epilogue", options.epilogue.is_some()),
    ];
    match changes.into_iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => {
            fail!(InvalidArgument, "{name}: an i32 result holds the sums as they are, so use f32 or f16")
        }
        None => Ok(dtype),
    }
}

/// Refuses an input that overlaps c. If only the rest of its buffer does, no kernel may load past what is used.
fn keep_clear(name: &str, input: &mut Matrix, buffer: Region, written: &Region) -> Result<()> {
    if buffer.overlaps(written) {
        input.room = input.slice.length;
    }
    if (Region { bytes: input.slice.byte_length(), ..buffer }).overlaps(written) {
        fail!(Aliasing, "c is written and overlaps {name}");
    }
    Ok(())
}
