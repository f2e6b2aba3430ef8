//! Turns keys of any dtype into unsigned ranks, in either direction. The order is a uniform, so that one kernel serves
//! every dtype and direction. `order.wgsl` has the same struct and the same function.

use crate::data::DType;
use crate::error::Result;
use crate::ops::preprocessor::Definitions;
use bytemuck::{Pod, Zeroable};

const SIGN: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Order {
    /// The bits to invert in every key, and those to invert as well where its sign bit is set.
    flip: u32,
    flip_if_negative: u32,
    /// A key whose magnitude is above this is a NaN, and gets `nan_rank`. No integer's is.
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

    /// `order.wgsl` for a snippet, which has no uniform of its own to take the order from. An app's stored winner is
    /// matched by the text of each snippet that it runs, so this goes through the preprocessor to lose its comments.
    pub fn as_prelude(&self) -> Result<String> {
        let Order { flip, flip_if_negative, infinity, nan_rank } = self;
        let order = format!("Order({flip}, {flip_if_negative}, {infinity}, {nan_rank})");
        let functions = Definitions::new().expand(include_str!("order.wgsl"))?;
        Ok(format!("{functions}struct Parameters {{ order: Order }}\nconst p = Parameters({order});"))
    }

    pub fn rank(&self, bits: u32) -> u32 {
        let rank = bits ^ self.flip ^ if bits >= SIGN { self.flip_if_negative } else { 0 };
        if bits & !SIGN > self.infinity { self.nan_rank } else { rank }
    }
}

#[test]
fn rewording_a_comment_cannot_change_the_prelude() {
    assert!(!Order::default().as_prelude().unwrap().contains("//"));
}
