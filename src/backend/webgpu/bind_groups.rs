//! Bind groups, cached. Making one costs more than all the rest of a launch.

use super::layout::Member;
use super::pipelines::Adopted;
use super::{WebGpuBackend, to_js, wgpu_buffer};
use crate::cache::Cache;
use crate::command::{Bound, Dispatch, Slot, Span};
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;

const GENERATION: usize = 4096;

/// The pipeline's id and the group, then the id, offset and size of each buffer.
type Key = [u64];

pub struct BindGroups {
    cache: Cache<Box<Key>, Rc<wgpu::BindGroup>>,
    destroyed_buffers: FxHashSet<u64>,
    /// Set when a submit fails, since a cached group may be what was invalid.
    is_suspect: Rc<Cell<bool>>,
    /// The key being looked up, kept so that a lookup allocates nothing.
    key: Vec<u64>,
    pub created: u64,
}

impl Default for BindGroups {
    fn default() -> Self {
        let (destroyed_buffers, is_suspect, key) = Default::default();
        BindGroups { cache: Cache::new(GENERATION), destroyed_buffers, is_suspect, key, created: 0 }
    }
}

impl BindGroups {
    pub fn forget(&mut self, buffer_id: u64) {
        self.destroyed_buffers.insert(buffer_id);
        if self.destroyed_buffers.len() >= GENERATION {
            self.evict();
        }
    }

    pub fn suspicion(&self) -> Rc<Cell<bool>> {
        self.is_suspect.clone()
    }

    /// One scan serves all the buffers destroyed since the last. Their ids never come back, so there is no hurry.
    pub fn evict(&mut self) {
        let (is_suspect, destroyed) = (self.is_suspect.take(), std::mem::take(&mut self.destroyed_buffers));
        if is_suspect || !destroyed.is_empty() {
            self.cache.retain(|key, _| !is_suspect && !key[2..].iter().step_by(3).any(|id| destroyed.contains(id)));
        }
    }
}

pub fn buffer_binding(span: &Span, offset: u64) -> wgpu::BindingResource<'_> {
    let size = wgpu::BufferSize::new(span.size);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: wgpu_buffer(&span.buffer), offset, size })
}

fn members(dispatch: &Dispatch, group: u32) -> impl Iterator<Item = (&Slot, &Bound)> {
    dispatch.pipeline.slots.iter().zip(&dispatch.resources).filter(move |(slot, _)| slot.group == group)
}

impl WebGpuBackend {
    /// Also appends the group's dynamic offsets to `offsets`.
    pub(super) fn bind_group(
        &mut self,
        dispatch: &Dispatch,
        group: u32,
        offsets: &mut Vec<u32>,
    ) -> Rc<wgpu::BindGroup> {
        let BindGroups { key, cache, .. } = &mut self.bind_groups;
        key.clear();
        key.extend_from_slice(&[dispatch.pipeline.id, group.into()]);
        let mut has_only_buffers = true;
        for (slot, bound) in members(dispatch, group) {
            let Bound::Buffer { span, .. } = bound else {
                has_only_buffers = false;
                continue;
            };
            let fixed_offset = slot.fixed_offset(span);
            key.extend_from_slice(&[span.buffer.id, fixed_offset, span.size]);
            if slot.has_dynamic_offset {
                offsets.push((span.offset - fixed_offset) as u32);
            }
        }
        if has_only_buffers && let Some(cached) = cache.get(&key[..]) {
            return cached.clone();
        }
        let made = Rc::new(self.new_bind_group(dispatch, group, has_only_buffers));
        self.bind_groups.created += 1;
        // A cached group would keep the app's textures alive.
        if has_only_buffers {
            self.bind_groups.cache.insert(self.bind_groups.key[..].into(), made.clone(), 1);
        }
        made
    }

    fn new_bind_group(&self, dispatch: &Dispatch, group: u32, has_only_buffers: bool) -> wgpu::BindGroup {
        let Adopted { js, layouts, .. } = self.adopted(&dispatch.pipeline);
        let buffers = members(dispatch, group).filter_map(|(slot, bound)| {
            let Bound::Buffer { span, .. } = bound else { return None };
            Some(wgpu::BindGroupEntry {
                binding: slot.binding,
                resource: buffer_binding(span, slot.fixed_offset(span)),
            })
        });
        if !has_only_buffers {
            let members: Vec<Member> = members(dispatch, group).map(Member::of).collect();
            self.bridge.lend(&self.bridge.bind_group(js, group, &to_js(&members)));
        }
        let (layout, entries) = (&layouts[group as usize], &buffers.collect::<Vec<_>>());
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}
