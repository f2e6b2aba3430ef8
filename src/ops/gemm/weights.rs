//! Quantized weights, in the layout of ONNX Runtime's MatMulNBits.

use super::Options;
use super::layout::Matrix;
use crate::data::{DType, Slice};
use crate::error::{Error, Result};
use crate::fail;
use crate::ops::Context;
use crate::ops::primitive::check_apart;
use serde::Deserialize;

/// As in MatMulNBits.
pub const LEAST_BLOCK_SIZE: u64 = 16;
/// Kernels count weights in u32.
const MOST_WEIGHTS: u64 = u32::MAX as u64;

/// The option `quantized`.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Quantized {
    pub bits: u64,
    pub block_size: u64,
    pub scales: Slice,
    pub zero_points: Option<Slice>,
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub bits: u64,
    pub block_size: u64,
    /// How many blocks a row has.
    pub blocks: u64,
    pub scales: Slice,
    pub zero_points: Option<Slice>,
}

impl Weights {
    pub fn check(context: &Context, given: Quantized, b: &Slice, options: &Options) -> Result<Weights> {
        let (Quantized { bits, block_size, scales, zero_points }, &Options { n, k, .. }) = (given, options);
        check_options(options)?;
        if bits != 4 && bits != 8 {
            fail!(InvalidArgument, "quantized: bits: expected 4 or 8, got {bits}");
        }
        if !block_size.is_power_of_two() || block_size < LEAST_BLOCK_SIZE {
            let expected = format_args!("a power of two from {LEAST_BLOCK_SIZE} up");
            fail!(InvalidArgument, "quantized: blockSize: expected {expected}, got {block_size}");
        }
        let blocks = k.div_ceil(block_size);
        let count = n.saturating_mul(blocks * block_size);
        if count > MOST_WEIGHTS {
            return Err(
                Error::limit("the number of weights", count, "on a u32 index", MOST_WEIGHTS).within("quantized")
            );
        }

        // A buffer that is longer than needed would mean other `bits` or another `blockSize`, and a wrong result.
        let check = |name: &str, slice: &Slice, dtypes: &[DType], length: u64| {
            context.region(slice).map_err(|error| error.within(name))?;
            if slice.length != length || !dtypes.contains(&slice.dtype) {
                let dtypes = dtypes.iter().map(|dtype| dtype.name()).collect::<Vec<_>>().join(" or ");
                let shape = format!("{n} rows of {blocks} blocks of {block_size} weights of {bits} bits");
                fail!(InvalidArgument, "{name}: expected a buffer of {length} {dtypes}, for {shape}, got {slice}");
            }
            Ok(())
        };
        let weights = Weights { bits, block_size, blocks, scales, zero_points };
        check("b", b, &[DType::U8], count * bits / 8)?;
        check("quantized: scales", &scales, &[DType::F32, DType::F16], n * blocks)?;
        if let Some(zero_points) = &zero_points {
            check("quantized: zeroPoints", zero_points, &[DType::U8], n * weights.zero_point_bytes())?;
        }
        Ok(weights)
    }

    /// How many bytes of zero points a row has.
    pub fn zero_point_bytes(&self) -> u64 {
        (self.blocks * self.bits).div_ceil(8)
    }

    /// Its distances count weights, and not bytes.
    pub fn as_matrix(&self, b: &Slice, n: u64) -> Matrix {
        let leading = self.blocks * self.block_size;
        Matrix { slice: *b, room: 0, start: 0, stored: [n, leading], leading, strides: [0; 2], is_transposed: true }
    }

    pub fn check_apart(&self, context: &Context, c: &Slice) -> Result<()> {
        check_apart(context, ("c", c), ("scales", &self.scales))?;
        self.zero_points.iter().try_for_each(|zero_points| check_apart(context, ("c", c), ("zeroPoints", zero_points)))
    }
}

fn check_options(options: &Options) -> Result<()> {
    if !options.transpose_b {
        fail!(InvalidArgument, "transposeB: expected true, as quantized weights are stored as n rows of k");
    }
    if options.ldb.is_some() {
        fail!(InvalidArgument, "ldb: rows of quantized weights follow from k and blockSize, so leave it out");
    }
    if let Some(stride) = options.stride_b.filter(|stride| stride.largest() > 0) {
        fail!(InvalidArgument, "strideB: expected 0, as all products of a batch share quantized weights, got {stride}");
    }
    Ok(())
}
