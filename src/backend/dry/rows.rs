//! Moving rows on a dry device, where a texture holds its texels as a buffer would, in rows with no padding.

use super::state;
use crate::command::{Rows, Span, Strides};
use crate::data::Bytes;
use crate::error::Result;

/// Copies from one span to another, changing the distance between rows. The rest of `to` becomes zeros.
pub fn restride(from: &Span, to: &Span, Strides { rows, row_bytes, from_stride, to_stride }: Strides) -> Result<()> {
    let [rows, row_bytes, from_stride, to_stride] = [rows, row_bytes, from_stride, to_stride].map(|it| it as usize);
    if from_stride == to_stride {
        state(&to.buffer)?.contents.copy(to.offset, &state(&from.buffer)?.contents, from.offset, from.size);
        return Ok(());
    }
    let (mut source, mut moved) = (Bytes::zeroed_vec(from.size)?, Bytes::zeroed_vec(to.size)?);
    state(&from.buffer)?.contents.read_into(from.offset, &mut source)?;
    for (source, moved) in source.chunks(from_stride).zip(moved.chunks_mut(to_stride)).take(rows) {
        moved[..row_bytes].copy_from_slice(&source[..row_bytes]);
    }
    state(&to.buffer)?.contents.write(to.offset, moved);
    Ok(())
}

pub fn copy_in(from: &Span, to: &Rows) -> Result<()> {
    let outwards = strides(to);
    restride(
        from,
        &to.within(&to.texture),
        Strides { from_stride: outwards.to_stride, to_stride: outwards.row_bytes, ..outwards },
    )
}

pub fn copy_out(from: &Rows, to: &Span) -> Result<()> {
    restride(&from.within(&from.texture), to, strides(from))
}

/// From the texture to a buffer of padded rows.
fn strides(rows: &Rows) -> Strides {
    let (row_bytes, to_stride) = (rows.info().row_bytes() as u32, rows.info().padded_row_bytes() as u32);
    Strides { rows: rows.count() as u32, row_bytes, from_stride: row_bytes, to_stride }
}
