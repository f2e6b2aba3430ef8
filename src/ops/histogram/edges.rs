//! The edges of equal bins, as NumPy computes them.
//!
//! Arithmetic in f32 would put an element that lies near an edge on either side of it, depending on the device. So the
//! kernel only guesses by arithmetic, and near an edge it compares with these.

use crate::data::DType;
use crate::error::{Error, Result};
use crate::fail;
use crate::ops::primitive::Order;
use bytemuck::{Pod, Zeroable};

/// The edges are computed and uploaded at each call.
const MOST_BINS: u64 = 1 << 20;

pub struct Edges {
    /// For each bin, the rank of the least element that is not below it.
    pub ranks: Vec<u32>,
    pub search: Search,
}

/// As in `histogram.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Search {
    first_rank: u32,
    last_rank: u32,
    greatest_size: u32,
    last_bin: u32,
    scale: f32,
    shift: f32,
    margin: i32,
    fraction_bits: u32,
}

impl Edges {
    pub fn new(dtype: DType, bins: u64, range: &[f64]) -> Result<Edges> {
        let (low, high) = match *range {
            [low, high] if low < high && (high - low).is_finite() => (low, high),
            [low, high] if low < high && low.is_finite() && high.is_finite() => {
                fail!(InvalidArgument, "range: its width is too great for a double")
            }
            _ => fail!(InvalidArgument, "range: expected two finite numbers, of which the first is less"),
        };
        if bins > MOST_BINS {
            return Err(Error::limit("the number of bins", bins, "for a range", MOST_BINS).within("bins"));
        }
        let wide = dtype.widened();
        let (least, greatest) = match wide {
            DType::F32 => (f32::MIN.into(), f32::MAX.into()),
            DType::I32 => (i32::MIN.into(), i32::MAX.into()),
            _ => (0.0, u32::MAX.into()),
        };
        // NumPy rounds the edges to the dtype of float elements, so that 0.7 lies in the bin that begins at 0.7.
        let snap = |edge, to_integer: fn(f64) -> f64| {
            if dtype.is_float() { dtype.decode(dtype.encode(edge)) } else { to_integer(edge) }
        };
        // Adding 0 turns -0 into 0.
        let rank_of = |value: f64| Order::new(wide, false).rank(wide.encode(value.clamp(least, greatest) + 0.0));
        let (step, last) = ((high - low) / bins as f64, snap(high, f64::floor).min(greatest));
        let edges = (0..bins).map(|bin| snap(bin as f64 * step + low, f64::ceil).max(least));
        let mut ranks: Vec<u32> = edges.take_while(|&edge| edge <= last).map(rank_of).collect();
        let (first_rank, last_rank) = ranks.first().map_or((1, 0), |&first| (first, rank_of(last)));
        // A binding cannot be empty, even where the range holds no element.
        ranks.resize(ranks.len().max(1), 0);

        let last_bin = ranks.len() as u32 - 1;
        Ok(Edges { ranks, search: Search { first_rank, last_rank, last_bin, ..guess(dtype, bins, low, high) } })
    }
}

/// The factor and the term that give an element's bin, and a bound on how far off that can be.
fn guess(dtype: DType, bins: u64, low: f64, high: f64) -> Search {
    // A guess and twice its margin must fit an i32.
    let fraction_bits = 29 - bins.next_power_of_two().ilog2();
    let (units, size) = ((bins << fraction_bits) as f64, low.abs().max(high.abs()));
    let scale = units / (high - low);
    // These cover the rounding of the edges, a few roundings in the kernel, and a device that flushes subnormals.
    let (relative, absolute) = if dtype == DType::F16 { (1e-3, 1e-7) } else { (1e-6, 1e-37) };
    let margin = (size * relative + absolute) * scale;
    // Within these bounds, no integer overflows when it is scaled.
    let is_useful = margin < units && (1e-30..1e28).contains(&scale);
    let [scale, shift, margin] = if is_useful { [scale, -low * scale, margin] } else { [0.0, 0.0, units] };
    Search {
        greatest_size: (size as f32).min(f32::MAX).to_bits(),
        scale: scale as f32,
        shift: shift as f32,
        // Two more units cover the fractions that this and the kernel drop.
        margin: margin as i32 + 2,
        fraction_bits,
        ..Search::default()
    }
}
