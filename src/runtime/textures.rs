//! Making textures, and the checks on transfers that only they need. A texture's handle is a slice of all its texels.

use super::{Op, Purpose, Runtime, State};
use crate::data::texture_usage::RENDER_ATTACHMENT;
use crate::data::{AppImage, Bytes, HandleId, Slice, TextureInfo, pixels_as};
use crate::device::Properties;
use crate::error::Result;
use crate::fail;
use crate::memory::{Ownership, Region};
use crate::stream::Event;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextureOptions {
    pub size: Vec<Option<u64>>,
    pub format: Rc<str>,
    pub dimension: Option<TextureDimension>,
    pub label: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum TextureDimension {
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "3d")]
    Volume,
}

impl TextureOptions {
    fn check(&self, device: &Properties) -> Result<TextureInfo> {
        let given = |axis: usize| self.size.get(axis).copied().flatten();
        let size = [0, 1, 2].map(|axis| given(axis).unwrap_or(1));
        if given(0).is_none() || self.size.len() > 3 || size.contains(&0) {
            fail!(InvalidArgument, "size: expected an array of one to three positive integers");
        }
        let is_volume = self.dimension == Some(TextureDimension::Volume);
        let (dimension, view) = if is_volume { ("3d", "3d") } else { ("2d", given(2).map_or("2d", |_| "2d-array")) };
        device.limits.check_texture_size(dimension, size)?;
        device.texture_info(&self.format, dimension, size, view)
    }
}

impl State {
    pub(super) fn allocate_texture(
        &mut self,
        info: Rc<TextureInfo>,
        zeroed: bool,
        ownership: Ownership,
    ) -> Result<Slice> {
        let dtype = info.texel().dtype;
        let slice = self.memory.allocate(dtype, info.byte_length() / dtype.size(), zeroed, ownership)?;
        let allocation = self.memory.resolve(&slice)?.allocation;
        self.memory[allocation].texture = Some(info);
        Ok(slice)
    }

    /// A texture whose texels can be written, read and copied.
    pub(super) fn plain_texture(&self, slice: &Slice) -> Result<(Region, Rc<TextureInfo>)> {
        let region = self.memory.resolve(slice)?;
        match self.memory[region.allocation].texture.clone() {
            Some(info) if info.has_plain_texels() => Ok((region, info)),
            _ => {
                let name = self.memory.name(slice);
                fail!(Unsupported, "{name} is multisampled or has no plain colour format, so only kernels can use it")
            }
        }
    }

    /// Unlike other writes, this cannot be held back, because the image may change or be closed after the call.
    fn put_image(&mut self, to: &Region, image: &AppImage) -> Result<()> {
        self.make_room(self.bytes_still_needed(to.allocation))?;
        self.upload_to(to, |stream, span| stream.write_image(span, image))?;
        self.stream.trace(|| Event::Transfer("write", to.bytes));
        self.stream.end_operation();
        Ok(())
    }
}

impl Runtime {
    /// It reads as zeros, and takes no GPU memory until work refers to it.
    pub fn texture(&self, options: &TextureOptions) -> Result<Slice> {
        let mut state = self.alive()?;
        let info = options.check(&state.properties)?;
        let slice = state.allocate_texture(info.into(), true, Ownership::Owner)?;
        state.memory.set_label(&slice, options.label.as_deref().unwrap_or(""));
        state.note_new_handle(slice.handle, slice.byte_length());
        Ok(slice)
    }

    /// None for a buffer, and for a handle that is disposed.
    pub fn texture_info(&self, handle: HandleId) -> Option<Rc<TextureInfo>> {
        let memory = &self.state().memory;
        memory[memory.handle(handle)?.allocation].texture.clone()
    }

    /// `data` is all the texels, in rows with no padding.
    pub fn write_texels(&self, texture: &Slice, data: Bytes) -> Result<()> {
        let mut state = self.alive()?;
        let (to, info) = state.plain_texture(texture)?;
        if data.byte_length() != to.bytes {
            let (name, given) = (state.memory.name(texture), data.byte_length());
            fail!(InvalidArgument, "{name} is {info}, which is {} bytes, but the source has {given}", to.bytes);
        }
        state.perform(Op::Write { to, data })
    }

    /// `pixels` gives the image as 8-bit RGBA, where the device does not take the image itself.
    pub fn write_image(&self, texture: &Slice, image: &AppImage, pixels: Option<Bytes>) -> Result<()> {
        let (to, info) = self.alive()?.plain_texture(texture)?;
        check_takes_image(&info, image).map_err(|error| error.within(self.state().memory.name(texture)))?;
        if let Some(pixels) = pixels {
            return self.write_texels(texture, pixels_as(&info.format, &pixels)?);
        }
        if self.recording_purpose() == Some(Purpose::Rehearsal) {
            return Ok(());
        }
        if self.state().frames.is_empty() && info.usage & RENDER_ATTACHMENT != 0 {
            self.state().check_copy_destination(&to)?;
            return self.state().put_image(&to, image);
        }
        // A recording needs the image as it is now, and the browser draws only to a texture that can be rendered to.
        let between = self.allocate_private_texture(&info, false)?;
        let from = self.region(&between.slice)?;
        self.state().put_image(&from, image)?;
        self.alive()?.perform(Op::Copy { from, to })
    }

    /// A copy to or from a texture. `offset` is into a buffer that is the destination.
    pub fn copy_texels(&self, from: &Slice, to: &Slice, offset: u64) -> Result<()> {
        let infos = (self.texture_info(from.handle), self.texture_info(to.handle));
        let mut state = self.alive()?;
        let region = |slice, info: &Option<_>| match info {
            Some(_) => state.plain_texture(slice).map(|(region, _)| region),
            None => state.memory.resolve(slice),
        };
        let (source, mut destination) = (region(from, &infos.0)?, region(to, &infos.1)?);
        match &infos {
            (_, None) => destination = state.destination(to, offset, to.dtype, to.dtype.elements_in(source.bytes)?)?,
            (Some(ours), Some(theirs)) if (&ours.format, ours.size) != (&theirs.format, theirs.size) => {
                fail!(InvalidArgument, "{} is {theirs}, but the source is {ours}", state.memory.name(to))
            }
            (Some(ours), Some(theirs)) if ours.dimension != theirs.dimension => {
                let (name, dimension) = (state.memory.name(to), &theirs.dimension);
                fail!(InvalidArgument, "{name} has the dimension {dimension}, but the source has {}", ours.dimension)
            }
            (None, Some(info)) if source.bytes != destination.bytes => {
                let (name, bytes) = (state.memory.name(to), destination.bytes);
                fail!(InvalidArgument, "{name} is {info}, which is {bytes} bytes, but the source has {}", source.bytes)
            }
            _ if source.allocation == destination.allocation => return Ok(()),
            _ => {}
        }
        state.perform(Op::Copy { from: source, to: destination })
    }
}

fn check_takes_image(info: &TextureInfo, AppImage { size: [width, height], .. }: &AppImage) -> Result<()> {
    if info.size != [*width, *height, 1] || &*info.dimension != "2d" {
        fail!(
            InvalidArgument,
            "it is {info} with the dimension {}, but the image is {width} × {height}",
            info.dimension
        );
    }
    let format = &*info.format;
    if !(format.contains("unorm") || format.ends_with("16float") || format.ends_with("32float")) {
        fail!(InvalidArgument, "an image needs a unorm format, or one of 16- or 32-bit floats, not {format}");
    }
    Ok(())
}
