//! Memory that the app holds too: what it takes with `expose`, gives with `wrap`, or has copied in.

use super::{Op, Runtime, State};
use crate::cause::Cause;
use crate::command::Span;
use crate::data::{AppBuffer, AppTexture, DType, HandleId, Identity, Slice, TextureInfo, buffer_usage};
use crate::error::{Code, Result};
use crate::fail;
use crate::memory::{AllocationId, Need, Ownership, Sharing};
use crate::stream::FlushCause;
use std::any::Any;
use std::rc::Rc;

impl State {
    /// The allocation that stands for one of the app's objects, if one does.
    pub(super) fn allocation_of(&self, identity: &Identity) -> Option<AllocationId> {
        let id = AllocationId(identity.allocation?);
        self.memory.allocation(id).is_some_and(|it| self.memory.is_of_current_device(it)).then_some(id)
    }

    /// Gives the allocation that stands for the object, which is new unless another handle holds it.
    fn adopt(&mut self, object: AppObject) -> Result<AllocationId> {
        if !self.properties.is_real() {
            fail!(
                Unsupported,
                "a {} runtime has no device, and so cannot wrap one's objects",
                self.properties.backend.name()
            );
        }
        self.memory.check_room()?;
        if let Some(known) = self.allocation_of(&object.identity) {
            return Ok(known);
        }
        if object.identity.is_exposed {
            fail!(Disposed, "the object came from `expose`, and was destroyed with its last handle");
        }
        let buffer = self.stream.wrap(
            object.identity.id,
            object.bytes,
            object.texture.map(|info| info.clone().into()),
            object.raw,
        );
        let earlier = self.left_behind.get(&buffer.id).cloned().flatten().filter(may_still_spoil);
        let allocation = self.memory.add_wrapped(buffer, object.bytes, object.usage);
        self.memory[allocation].lineage.cause = earlier;
        Ok(allocation)
    }

    /// A wrapped object outlives its handles, so a failure of its contents waits for its next wrap, and for `sync`.
    pub(super) fn leave_behind(&mut self, object: u64, cause: Option<Cause>) {
        if let Some(cause) = &cause {
            self.stream.watch(cause.clone());
        }
        self.left_behind.insert(object, cause, 1);
    }

    fn own_wrapped(&mut self, allocation: AllocationId, dtype: DType, length: u64) -> (Slice, AllocationId) {
        let whole = Slice { handle: HandleId(0), dtype, offset: 0, length };
        let slice = self.memory.add_handle(allocation, whole, Ownership::Owner);
        self.note_new_handle(slice.handle, 0);
        (slice, allocation)
    }
}

/// Whether a wrapped object's old cause should spoil its next wrap. Once the app has heard of a failure, it may have
/// rewritten the object itself, which Sluice cannot see.
fn may_still_spoil(cause: &Cause) -> bool {
    cause.is_pending() || cause.failure().is_some_and(|failure| !failure.is_reported())
}

/// A buffer or a texture of the app's.
struct AppObject<'a> {
    identity: Identity,
    bytes: u64,
    usage: u64,
    texture: Option<&'a TextureInfo>,
    raw: &'a dyn Any,
}

/// `expose` and the two kinds of `wrap` also give the allocation, for `Identity::allocation`.
impl Runtime {
    pub fn wrap_buffer(&self, buffer: &AppBuffer, dtype: DType) -> Result<(Slice, AllocationId)> {
        let mut state = self.alive()?;
        check_whole_words(buffer)?;
        let AppBuffer { identity, size: bytes, usage, .. } = *buffer;
        let allocation = state.adopt(AppObject { identity, bytes, usage, texture: None, raw: &*buffer.raw })?;
        // An exposed buffer is longer than its allocation, by the padding of its size class.
        let length = state.memory[allocation].bytes.div_ceil(dtype.size());
        Ok(state.own_wrapped(allocation, dtype, length))
    }

    pub fn wrap_texture(&self, texture: &AppTexture) -> Result<(Slice, AllocationId)> {
        let mut state = self.alive()?;
        if texture.video.is_some() {
            fail!(InvalidArgument, "a video frame cannot be wrapped; give it to a kernel, or write it to a texture");
        }
        let Some(info) = &texture.info else {
            fail!(InvalidArgument, "a GPUTextureView shows nothing of itself; wrap its GPUTexture");
        };
        let (identity, bytes, dtype) = (texture.identity, info.byte_length(), info.texel().dtype);
        let allocation =
            state.adopt(AppObject { identity, bytes, usage: info.usage, texture: Some(info), raw: &*texture.raw })?;
        Ok(state.own_wrapped(allocation, dtype, bytes / dtype.size()))
    }

    pub fn expose(&self, slice: &Slice) -> Result<(Span, AllocationId)> {
        let state = &mut *self.alive()?;
        let region = state.memory.resolve(slice)?;
        if !state.properties.is_real() {
            fail!(
                Unsupported,
                "a {} runtime has no GPUBuffer or GPUTexture to expose",
                state.properties.backend.name()
            );
        }
        state.check_not_recording("expose")?;
        let allocation = &state.memory[region.allocation];
        // An app may well set up its own passes over a graph's result before it first launches the graph.
        let failure = allocation.lineage.cause.as_ref().and_then(|cause| cause.failure());
        if let Some(failure) = failure.filter(|failure| failure.code() != Code::NotExecuted) {
            return Err(failure.reported());
        }
        if allocation.buffer.is_none() {
            state.make_room(state.bytes_still_needed(region.allocation))?;
        }
        let span = state.ensure_span(&region, Need::Any);
        let sharing = &mut state.memory[region.allocation].sharing;
        if *sharing == Sharing::Private {
            *sharing = Sharing::Exposed;
        }
        state.stream.watch(span.buffer.creation.clone());
        state.stream.submit(FlushCause::Expose);
        Ok((span, region.allocation))
    }

    /// Copies all of one of the app's `GPUBuffer`s.
    pub fn import(&self, from: &Rc<AppBuffer>, to: &Slice, offset: u64) -> Result<()> {
        let mut state = self.alive()?;
        if !state.properties.is_real() {
            fail!(Unsupported, "a {} runtime cannot copy from a GPUBuffer", state.properties.backend.name());
        }
        if from.usage & buffer_usage::COPY_SRC == 0 {
            fail!(InvalidArgument, "the GPUBuffer needs the usage COPY_SRC");
        }
        check_whole_words(from)?;
        let bytes = from.size;
        let to = state.destination(to, offset, to.dtype, bytes / to.dtype.size())?;
        if state.memory[to.allocation].sharing == Sharing::Private {
            return state.perform_unless_empty(bytes, Op::Import { from: from.clone(), to });
        }
        // The source may be this very buffer, and a copy needs two.
        state.check_copy_destination(&to)?;
        drop(state);
        let between = self.allocate_private(bytes, false)?;
        self.import(from, &between.slice, 0)?;
        let from = self.region(&between.slice)?;
        self.alive()?.perform_unless_empty(bytes, Op::Copy { from, to })
    }
}

fn check_whole_words(buffer: &AppBuffer) -> Result<()> {
    if !buffer.size.is_multiple_of(4) {
        fail!(InvalidArgument, "the GPUBuffer needs a size that is a multiple of 4, not {}", buffer.size);
    }
    if buffer.is_mapped {
        fail!(InvalidArgument, "the GPUBuffer is mapped; unmap it first");
    }
    Ok(())
}
