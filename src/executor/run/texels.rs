//! Between a texel's bytes and the four channels that a kernel sees. Floats travel as their bits.

use crate::data::Texel;
use half::f16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Srgb,
    Snorm,
    Uint,
    Sint,
    Float,
    /// A float with five bits of exponent and no sign.
    Ufloat,
    SharedExponent,
}

pub struct Format {
    encoding: Encoding,
    /// For red, green, blue and alpha: the first bit and the number of bits, which is 0 where the format lacks it.
    fields: [(u32, u32); 4],
    pub bytes: usize,
}

impl Format {
    /// For the name of an uncompressed colour format.
    pub fn named(name: &str) -> Format {
        use Encoding::*;
        let endings = [("srgb", Srgb), ("unorm", Unorm), ("snorm", Snorm), ("uint", Uint), ("sint", Sint)];
        let endings = endings.into_iter().chain([("e5ufloat", SharedExponent), ("ufloat", Ufloat)]);
        let encoding = endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map_or(Float, |(_, it)| it);
        let (bytes, bits) =
            Texel::of(name).map_or((4, 32), |texel| (texel.bytes as usize, 8 * texel.dtype.size() as u32));
        let channels = name.trim_end_matches(|c: char| !c.is_ascii_digit()).trim_end_matches(char::is_numeric);
        let fields = match encoding {
            SharedExponent => [(0, 9), (9, 9), (18, 9), (0, 0)],
            Ufloat => [(0, 11), (11, 11), (22, 10), (0, 0)],
            _ if name.starts_with("rgb10a2") => [(0, 10), (10, 10), (20, 10), (30, 2)],
            _ => ['r', 'g', 'b', 'a'].map(|it| channels.find(it).map_or((0, 0), |place| (place as u32 * bits, bits))),
        };
        Format { encoding, fields, bytes }
    }

    pub fn decode(&self, bytes: &[u8]) -> [u32; 4] {
        let texel = bytes.iter().rev().fold(0u128, |texel, &byte| texel << 8 | u128::from(byte));
        let is_integer = matches!(self.encoding, Encoding::Uint | Encoding::Sint);
        std::array::from_fn(|channel| match self.fields[channel] {
            (_, 0) if channel < 3 => 0,
            (_, 0) if is_integer => 1,
            (_, 0) => 1f32.to_bits(),
            (first, bits) => {
                let most = u32::MAX >> (32 - bits);
                let field = (texel >> first) as u32 & most;
                let (signed, unit) = ((field << (32 - bits)).cast_signed() >> (32 - bits), field as f32 / most as f32);
                match self.encoding {
                    Encoding::Uint => field,
                    Encoding::Sint => signed.cast_unsigned(),
                    Encoding::Srgb if channel < 3 => linear_from_srgb(unit).to_bits(),
                    Encoding::Unorm | Encoding::Srgb => unit.to_bits(),
                    Encoding::Snorm => (signed as f32 / (most / 2) as f32).max(-1.0).to_bits(),
                    Encoding::Float if bits == 32 => field,
                    Encoding::Float => f16::from_bits(field as u16).to_f32().to_bits(),
                    Encoding::Ufloat => f16::from_bits((field << (15 - bits)) as u16).to_f32().to_bits(),
                    Encoding::SharedExponent => libm::ldexpf(field as f32, (texel >> 27) as i32 - 24).to_bits(),
                }
            }
        })
    }

    /// Only for the formats that a storage texture can have. Values that do not fit are clamped.
    pub fn encode(&self, channels: [u32; 4], bytes: &mut [u8]) {
        let mut texel = 0u128;
        for ((first, bits), word) in self.fields.into_iter().zip(channels).filter(|((_, bits), _)| *bits > 0) {
            let (most, value) = (u32::MAX >> (32 - bits), f32::from_bits(word));
            let largest_signed = (most / 2).cast_signed();
            let field = match self.encoding {
                Encoding::Uint => word.min(most),
                Encoding::Sint => word.cast_signed().clamp(-largest_signed - 1, largest_signed).cast_unsigned(),
                Encoding::Snorm => {
                    ((value.clamp(-1.0, 1.0) * largest_signed as f32).round_ties_even() as i32).cast_unsigned()
                }
                Encoding::Float if bits == 32 => word,
                Encoding::Float => f16::from_f32(value).to_bits().into(),
                Encoding::Ufloat => u32::from(f16::from_f32(value.max(0.0)).to_bits()) >> (15 - bits),
                _ => (value.clamp(0.0, 1.0) * most as f32).round_ties_even() as u32,
            };
            texel |= u128::from(field & most) << first;
        }
        bytes.copy_from_slice(&texel.to_le_bytes()[..self.bytes]);
    }
}

fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}
