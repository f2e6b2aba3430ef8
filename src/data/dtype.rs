//! Element types of buffers.

use crate::error::Result;
use crate::fail;
use half::f16;
use serde::{Deserialize, Serialize};

/// A JS typed array stores an integer modulo this.
const WRAP: f64 = (1_u64 << 32) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DType {
    F32,
    F16,
    I32,
    U32,
    I16,
    U16,
    I8,
    U8,
}

impl DType {
    /// The order is the code that crosses from TypeScript.
    pub const ALL: [DType; 8] =
        [DType::F32, DType::F16, DType::I32, DType::U32, DType::I16, DType::U16, DType::I8, DType::U8];

    pub fn name(self) -> &'static str {
        ["f32", "f16", "i32", "u32", "i16", "u16", "i8", "u8"][self as usize]
    }

    /// Bytes in one element.
    pub fn size(self) -> u64 {
        match self {
            DType::F32 | DType::I32 | DType::U32 => 4,
            DType::F16 | DType::I16 | DType::U16 => 2,
            DType::I8 | DType::U8 => 1,
        }
    }

    /// Refuses a number of bytes that ends inside an element.
    pub fn elements_in(self, bytes: u64) -> Result<u64> {
        if !bytes.is_multiple_of(self.size()) {
            fail!(InvalidArgument, "{bytes} bytes are not a whole number of {} elements", self.name());
        }
        Ok(bytes / self.size())
    }

    /// The 32-bit dtype that holds each of its values.
    pub fn widened(self) -> DType {
        match self {
            DType::F32 | DType::F16 => DType::F32,
            DType::I32 | DType::I16 | DType::I8 => DType::I32,
            DType::U32 | DType::U16 | DType::U8 => DType::U32,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, DType::F32 | DType::F16)
    }

    /// The element's bits, converted as a JS typed array would: floats round, integers truncate and wrap.
    pub fn encode(self, number: f64) -> u32 {
        match self {
            DType::F32 => (number as f32).to_bits(),
            DType::F16 => nearest_half(number).to_bits().into(),
            _ => (number - (number / WRAP).trunc() * WRAP) as i64 as u32 & (u32::MAX >> (32 - 8 * self.size())),
        }
    }

    /// The number in the low bits of `bits`.
    pub fn decode(self, bits: u32) -> f64 {
        match self {
            DType::F32 => f32::from_bits(bits).into(),
            DType::F16 => f16::from_bits(bits as u16).to_f64(),
            DType::I32 => (bits as i32).into(),
            DType::U32 => bits.into(),
            DType::I16 => (bits as i16).into(),
            DType::U16 => (bits as u16).into(),
            DType::I8 => (bits as i8).into(),
            DType::U8 => (bits as u8).into(),
        }
    }

    pub fn encode_all(self, numbers: &[f64]) -> Vec<u8> {
        let size = self.size() as usize;
        let mut bytes = Vec::with_capacity(numbers.len() * size);
        for &number in numbers {
            bytes.extend_from_slice(&self.encode(number).to_le_bytes()[..size]);
        }
        bytes
    }

    pub fn decode_all(self, bytes: &[u8]) -> Vec<f64> {
        let bits = |element: &[u8]| element.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        bytes.chunks_exact(self.size() as usize).map(|element| self.decode(bits(element))).collect()
    }
}

/// `half` drops a number's low 32 bits before it rounds, and so would see ties that are none.
fn nearest_half(number: f64) -> f16 {
    let bits = number.to_bits();
    f16::from_f64_const(f64::from_bits(bits | u64::from(bits as u32 != 0) << 32))
}
