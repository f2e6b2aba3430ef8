//! Keys of any dtype as unsigned ranks, in either direction. It is data, so that one kernel serves them all.

use crate::data::DType;
use crate::wgsl::include_wgsl;

pub const ORDER_WGSL: &str = include_wgsl!("order.wgsl");

const SIGN: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Order {
    flip: u32,
    flip_if_negative: u32,
    /// Magnitudes above this are NaN.
    infinity: u32,
    nan_rank: u32,
}

impl Order {
    /// NaNs tie, and rank above infinity.
    pub fn new(dtype: DType, is_descending: bool) -> Order {
        let direction = if is_descending { u32::MAX } else { 0 };
        let flip = direction ^ if dtype == DType::U32 { 0 } else { SIGN };
        let (flip_if_negative, infinity) = if dtype == DType::F32 { (!SIGN, 0x7f80_0000) } else { (0, !SIGN) };
        Order { flip, flip_if_negative, infinity, nan_rank: !direction }
    }

    pub fn with_nan_first(self) -> Order {
        Order { nan_rank: 0, ..self }
    }

    pub fn rank(&self, bits: u32) -> u32 {
        let rank = bits ^ self.flip ^ if bits >= SIGN { self.flip_if_negative } else { 0 };
        if bits & !SIGN > self.infinity { self.nan_rank } else { rank }
    }

    pub(super) fn words(&self) -> [u32; 4] {
        [self.flip, self.flip_if_negative, self.infinity, self.nan_rank]
    }
}
