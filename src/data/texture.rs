//! What a texture is: its size, its format, and how its texels lie as bytes.

use super::DType;
use serde::Serialize;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// Bits of `GPUTextureUsage`.
pub mod texture_usage {
    pub const COPY_SRC: u64 = 1;
    pub const COPY_DST: u64 = 2;
    pub const TEXTURE_BINDING: u64 = 4;
    pub const STORAGE_BINDING: u64 = 8;
    pub const RENDER_ATTACHMENT: u64 = 16;
}

/// WebGPU copies between a texture and a buffer only where the buffer's rows begin at multiples of this.
pub const ROW_ALIGNMENT: u64 = 256;

/// A `GPUTextureDescriptor`. Two textures with equal ones can take each other's place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    pub format: Rc<str>,
    pub dimension: Rc<str>,
    /// The width, the height, and the depth or the number of layers.
    pub size: [u64; 3],
    pub mip_level_count: u64,
    pub sample_count: u64,
    pub usage: u64,
    /// The only dimension that it can be sampled as. Only compatibility mode has that limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_binding_view_dimension: Option<Rc<str>>,
}

/// One texel of an uncompressed colour format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    pub bytes: u64,
    /// That of a channel, or u32 where the channels are packed into one word.
    pub dtype: DType,
}

impl Texel {
    /// Reads a name such as "rg16float". It does not say whether WebGPU has that format.
    pub fn of(format: &str) -> Option<Texel> {
        if ["rgb9e5ufloat", "rgb10a2uint", "rgb10a2unorm", "rg11b10ufloat"].contains(&format) {
            return Some(Texel { bytes: 4, dtype: DType::U32 });
        }
        let kind = format.trim_start_matches(['r', 'g', 'b', 'a']);
        let dtype = match kind {
            "8unorm" | "8unorm-srgb" | "8uint" => DType::U8,
            "8snorm" | "8sint" => DType::I8,
            "16unorm" | "16uint" => DType::U16,
            "16snorm" | "16sint" => DType::I16,
            "16float" => DType::F16,
            "32uint" => DType::U32,
            "32sint" => DType::I32,
            "32float" => DType::F32,
            _ => return None,
        };
        Some(Texel { bytes: (format.len() - kind.len()) as u64 * dtype.size(), dtype })
    }
}

/// Consecutive rows that form a box, which is the shape that WebGPU copies.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RowBox {
    /// How many rows of the range come before the box.
    pub rows_before: u64,
    pub origin: [u64; 3],
    pub size: [u64; 3],
}

/// As bytes, a texture is a list of rows: all those of the first layer, then all those of the second, and so on.
impl TextureInfo {
    /// False for the depth, compressed and multisampled textures that an app may wrap. Only kernels can use those.
    pub fn has_plain_texels(&self) -> bool {
        Texel::of(&self.format).is_some() && self.sample_count == 1
    }

    /// Where the texels are not plain, a word stands for each, so that the texture still has a range that can overlap.
    pub fn texel(&self) -> Texel {
        Texel::of(&self.format).unwrap_or(Texel { bytes: 4, dtype: DType::U32 })
    }

    pub fn row_bytes(&self) -> u64 {
        self.size[0] * self.texel().bytes
    }

    pub fn padded_row_bytes(&self) -> u64 {
        self.row_bytes().next_multiple_of(ROW_ALIGNMENT)
    }

    pub fn row_count(&self) -> u64 {
        self.size[1] * self.size[2]
    }

    pub fn byte_length(&self) -> u64 {
        self.row_bytes() * self.row_count()
    }

    /// At most three: the rest of one layer, whole layers, and the start of another.
    pub fn boxes(&self, rows: &Range<u64>) -> Vec<RowBox> {
        let ([width, height, _], mut boxes, mut row) = (self.size, Vec::new(), rows.start);
        while row < rows.end {
            let (y, left) = (row % height, rows.end - row);
            let is_part_of_layer = y > 0 || left < height;
            let size = if is_part_of_layer { [width, left.min(height - y), 1] } else { [width, height, left / height] };
            boxes.push(RowBox { rows_before: row - rows.start, origin: [0, y, row / height], size });
            row += size[1] * size[2];
        }
        boxes
    }
}

impl fmt::Display for TextureInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            [width, height, 1] => write!(f, "{width} × {height} {}", self.format),
            [width, height, depth] => write!(f, "{width} × {height} × {depth} {}", self.format),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boxes_of_any_range_hold_each_of_its_rows_once_and_in_order() {
        let info = TextureInfo {
            format: "r8unorm".into(),
            dimension: "3d".into(),
            size: [5, 3, 4],
            mip_level_count: 1,
            sample_count: 1,
            usage: 0,
            texture_binding_view_dimension: None,
        };
        for rows in (0..12).flat_map(|start| (start..=12).map(move |end| start..end)) {
            let mut found = Vec::new();
            for RowBox { rows_before, origin: [_, y, z], size: [_, height, depth] } in info.boxes(&rows) {
                assert_eq!(rows_before, found.len() as u64);
                assert!(y + height <= 3);
                found.extend((z..z + depth).flat_map(|z| (y..y + height).map(move |y| 3 * z + y)));
            }
            assert_eq!(found, rows.collect::<Vec<_>>());
        }
    }
}
