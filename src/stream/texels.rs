//! Transfers to and from textures. A buffer holds texels in rows with no padding, while WebGPU copies only rows that
//! are padded to 256 bytes. So where the two differ, the rows pass through temporary buffers and change their stride.

use super::{BatchKind, FlushCause, Stream};
use crate::backend::Upload;
use crate::cause::Cause;
use crate::command::{Command, REPEAT_ALIGNMENT, Rows, Span, Strides};
use crate::data::AppImage;
use crate::error::Result;
use crate::memory::Need;

/// Two temporary buffers, each large enough for any band of one texture.
pub(super) struct Padding {
    packed: Span,
    padded: Span,
}

impl Stream {
    /// Writes of texels and of images overtake recorded commands, as `writeBuffer` does. So a locked texture needs a
    /// submit first.
    fn prepare_upload(&mut self, to: &Span) -> Cause {
        if to.buffer.is_locked.get() {
            self.submit(FlushCause::Write);
        }
        self.tally.uploaded_bytes += to.size;
        self.in_flight.unsubmitted_bytes += to.size;
        self.watch(to.buffer.creation.clone());
        to.buffer.creation.clone()
    }

    /// If the first call on the device fails, nothing has changed, and that is the error. The failure of a later one
    /// leaves the texture half written, so it travels with the data.
    pub(super) fn write_texture(&mut self, to: Span, data: Upload<'_>) -> Result<Cause> {
        let creation = self.prepare_upload(&to);
        if creation.has_failed() {
            return Ok(creation);
        }
        let mut bands = Rows::bands(&to).peekable();
        if let Some(first) = bands.next_if(|first| first.info().boxes(&first.range).len() == 1) {
            self.backend.write_rows(&first, data)?;
        }
        let Err(failure) = bands.try_for_each(|rows| self.backend.write_rows(&rows, data)) else { return Ok(creation) };
        let failed = Cause::failed(failure);
        self.watch(failed.clone());
        Ok(failed)
    }

    pub fn write_image(&mut self, to: Span, image: &AppImage) -> Result<Cause> {
        let creation = self.prepare_upload(&to);
        let (written, verdict) = Cause::pending();
        self.backend.write_image(&to.buffer, image, verdict)?;
        let cause = Cause::join([&creation, &written]).unwrap_or(written);
        self.watch(cause.clone());
        Ok(cause)
    }

    /// WebGPU has no command that clears a texture of any format, so this copies zeros in.
    pub(super) fn clear_texture(&mut self, texture: Span) -> Cause {
        let zeros = self.band_buffer(&texture);
        self.record_shared(Command::Clear(zeros.clone()));
        for to in Rows::bands(&texture) {
            self.record(Command::ToRows { from: zeros.part(0, to.padded_bytes()), to });
        }
        self.recycle(zeros.buffer);
        self.batch().clone()
    }

    pub(super) fn copy_to_texture(&mut self, from: Span, texture: Span) -> Cause {
        let padding = self.padding_for(&texture, from.offset);
        self.join_batch(BatchKind::Shared);
        for to in Rows::bands(&texture) {
            let mut from = to.within(&from);
            if let Some(Padding { packed, padded }) = &padding {
                let (packed, padded) = (packed.part(0, from.size), padded.part(0, to.padded_bytes()));
                self.record(Command::Copy { from, to: packed.clone() });
                self.restride(&to, packed, padded.clone(), [to.info().row_bytes(), to.info().padded_row_bytes()]);
                from = padded;
            }
            self.record(Command::ToRows { from, to });
        }
        self.end_padding(padding)
    }

    pub(super) fn copy_from_texture(&mut self, texture: Span, to: Span) -> Cause {
        let padding = self.padding_for(&texture, to.offset);
        self.join_batch(BatchKind::Shared);
        for from in Rows::bands(&texture) {
            let to = from.within(&to);
            self.copy_from_rows(from, to, &padding);
        }
        self.end_padding(padding)
    }

    pub(super) fn copy_from_rows(&mut self, from: Rows, to: Span, padding: &Option<Padding>) {
        let Some(Padding { packed, padded }) = padding else { return self.record(Command::FromRows { from, to }) };
        let (packed, padded) = (packed.part(0, to.size), padded.part(0, from.padded_bytes()));
        self.record(Command::FromRows { from: from.clone(), to: padded.clone() });
        self.restride(&from, padded, packed.clone(), [from.info().padded_row_bytes(), from.info().row_bytes()]);
        self.record(Command::Copy { from: packed, to });
    }

    /// None where WebGPU can copy between the texture and a buffer at `offset` directly. This may submit.
    pub(super) fn padding_for(&mut self, texture: &Span, offset: u64) -> Option<Padding> {
        let info = texture.buffer.texture.as_ref()?;
        let is_direct = info.row_bytes() == info.padded_row_bytes() && offset.is_multiple_of(info.texel().bytes);
        (!is_direct).then(|| Padding { packed: self.band_buffer(texture), padded: self.band_buffer(texture) })
    }

    /// Gives the batch that holds the copies.
    pub(super) fn end_padding(&mut self, padding: Option<Padding>) -> Cause {
        if let Some(Padding { packed, padded }) = padding {
            // The pool lends the newest first, so in this order the next copy gets the same two, and their bind group.
            self.recycle(padded.buffer);
            self.recycle(packed.buffer);
        }
        self.batch().clone()
    }

    fn band_buffer(&mut self, texture: &Span) -> Span {
        let size = Rows::bands(texture).next().map_or(0, |first| first.padded_bytes());
        self.acquire_temporary(size, Need::Any)
    }

    fn restride(&mut self, rows: &Rows, from: Span, to: Span, [from_stride, to_stride]: [u64; 2]) {
        let strides = Strides {
            rows: rows.count() as u32,
            row_bytes: rows.info().row_bytes() as u32,
            from_stride: from_stride as u32,
            to_stride: to_stride as u32,
        };
        let uniform = self.stage(Upload::Borrowed(bytemuck::bytes_of(&strides)), REPEAT_ALIGNMENT);
        self.record(Command::Restride { from, to, strides, uniform });
    }
}
