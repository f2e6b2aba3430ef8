//! The app's own buffers and textures, and those that the runtime exposes to it.

use super::Model;
use super::contents::{Pair, Part};
use crate::program::{APP_OBJECTS, Shape};
use crate::rig::{Rig, array};
use sluice::backend::dry::DryBackend;
use sluice::backend::{Backend, Upload};
use sluice::cause::Cause;
use sluice::command::{GpuBuffer, Span, Usage};
use sluice::data::{AppBuffer, AppTexture, DType, Identity, Slice};
use sluice::device::{Limits, Properties};
use sluice::error::Result;
use sluice::memory::AllocationId;
use sluice::runtime::Private;
use std::rc::Rc;

/// The app's own way to the device.
fn device() -> DryBackend {
    DryBackend::new(Limits::default())
}

pub struct AppObject {
    buffer: Rc<GpuBuffer>,
    identity: Identity,
    part: Part,
    /// A failure is forgotten with the last handle on an object. So this stays for as long as there may be one.
    anchor: Option<Private>,
}

impl AppObject {
    pub fn all() -> Vec<AppObject> {
        (0..).zip(APP_OBJECTS).map(|(id, (length, shape))| AppObject::new(id, length, shape)).collect()
    }

    fn new(id: u64, length: usize, shape: Option<Shape>) -> AppObject {
        let ((creation, verdict), size, usage) = (Cause::pending(), 4 * length as u64, Usage::Storage);
        let info = |Shape(format, size)| Properties::dry().texture_info(&format.into(), "2d", size, "2d").unwrap();
        let (texture, raw) = (shape.map(info).map(Rc::new), device().create_buffer(size, usage, verdict));
        let buffer = Rc::new(GpuBuffer { id, size, usage, is_locked: false.into(), creation, texture, raw });
        let identity = Identity { id, allocation: None, is_exposed: false };
        AppObject { buffer, identity, part: Part::zeros(length), anchor: None }
    }
}

fn wrap(rig: &Rig, buffer: &GpuBuffer, identity: Identity) -> Result<(Slice, AllocationId)> {
    let raw = device().wrap(&*buffer.raw, buffer.texture.is_some());
    match buffer.texture.as_deref().cloned() {
        Some(info) => rig.runtime.wrap_texture(&AppTexture { identity, info: Some(info), video: None, raw }),
        None => {
            let buffer = AppBuffer { identity, size: buffer.size, usage: u64::MAX, is_mapped: false, raw };
            rig.runtime.wrap_buffer(&buffer, DType::U32)
        }
    }
}

impl Model<'_> {
    pub(super) fn wrap(&mut self, slot: usize, object: usize) -> Result<()> {
        let (rig, object) = (self.rig, &mut self.app_objects[object]);
        if rig.probe.fault.get().is_none() && !object.part.taint().is_unlaunched {
            object.anchor = None;
        }
        let wrapped = wrap(rig, &object.buffer, object.identity).map(|(slice, allocation)| {
            object.identity.allocation = Some(allocation.0);
            object.anchor.get_or_insert_with(|| rig.runtime.hold(allocation));
            Pair { slice, part: object.part.clone() }
        });
        self.put(slot, wrapped)
    }

    pub(super) fn wrap_exposed(&mut self, from: usize, slot: usize) -> Result<()> {
        let wrapped = self.unless_missing(self.slots[from].clone()).and_then(|Pair { slice, part }| {
            let (Span { buffer, .. }, allocation) = self.rig.runtime.expose(&slice)?;
            let identity = Identity { id: buffer.id, allocation: Some(allocation.0), is_exposed: !buffer.is_wrapped() };
            Ok(Pair { slice: wrap(self.rig, &buffer, identity)?.0, part })
        });
        self.put(slot, wrapped)
    }

    pub(super) fn write_as_the_app(&mut self, object: usize) -> Result<()> {
        self.rig.runtime.flush()?;
        let AppObject { buffer, part, .. } = &self.app_objects[object];
        let (words, all) =
            (self.fresh_words(part.len()), Span { buffer: buffer.clone(), offset: 0, size: buffer.size });
        device().write_buffer(&all, Upload::Host(&array(&words).bytes)).unwrap();
        // The runtime cannot see this write, so it clears no failure.
        part.set(&words, part.taint());
        Ok(())
    }
}
