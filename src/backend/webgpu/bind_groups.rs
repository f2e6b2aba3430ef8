//! Bind groups, cached. Making one costs more than all the rest of a launch.

use super::layout::describe_member;
use super::pipelines::Adopted;
use super::{WebGpuBackend, wgpu_buffer};
use crate::cache::Cache;
use crate::collect::Collect;
use crate::command::{Bound, Dispatch, Span};
use crate::data::{Value, to_js};
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;

const GENERATION: usize = 4096;
const RECENT: usize = 64;

/// The pipeline and the group, then the id, offset and size of each buffer.
type Key = Box<[u64]>;

pub struct BindGroups {
    cache: Cache<Key, Rc<wgpu::BindGroup>>,
    /// In front of it, because a loop meets the same few again and again.
    recent: Vec<Option<(Key, Rc<wgpu::BindGroup>)>>,
    destroyed_buffers: FxHashSet<u64>,
    /// Set when a submit fails, since a cached group may be what was invalid.
    is_suspect: Rc<Cell<bool>>,
    key: Vec<u64>,
    pub dynamic_offsets: Vec<u32>,
    pub created: u64,
}

impl Default for BindGroups {
    fn default() -> Self {
        let (destroyed_buffers, is_suspect, key, dynamic_offsets) = Default::default();
        BindGroups {
            cache: Cache::new(GENERATION),
            recent: vec![None; RECENT],
            destroyed_buffers,
            is_suspect,
            key,
            dynamic_offsets,
            created: 0,
        }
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
            self.recent.fill(None);
            self.cache.retain(&|key, _| !is_suspect && !key[2..].iter().step_by(3).any(|id| destroyed.contains(id)));
        }
    }
}

pub fn buffer_binding(span: &Span, offset: u64) -> wgpu::BindingResource<'_> {
    let size = wgpu::BufferSize::new(span.size);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: wgpu_buffer(&span.buffer), offset, size })
}

impl WebGpuBackend {
    /// Leaves the group's dynamic offsets in `bind_groups.dynamic_offsets`.
    pub(super) fn bind_group(&mut self, dispatch: &Dispatch, group: u32) -> Rc<wgpu::BindGroup> {
        let BindGroups { key, dynamic_offsets, recent, .. } = &mut self.bind_groups;
        let slots = &dispatch.pipeline.slots[..];
        key.resize(2 + 3 * slots.len(), 0);
        (key[0], key[1]) = (dispatch.pipeline.id, group.into());
        dynamic_offsets.clear();
        let mut hash = dispatch.pipeline.id as usize + group as usize;
        for (place, slot) in slots.iter().enumerate() {
            let words = match &dispatch.resources[place] {
                _ if slot.group != group => [0; 3],
                Bound::Buffer(span) => {
                    if slot.has_dynamic_offset {
                        dynamic_offsets.push(span.offset as u32);
                    }
                    [span.buffer.id, slot.fixed_offset(span), span.size]
                }
                // A cached group would keep the app's textures alive.
                _ => return self.uncached_bind_group(dispatch, group),
            };
            [key[2 + 3 * place], key[3 + 3 * place], key[4 + 3 * place]] = words;
            hash = hash.wrapping_mul(13).wrapping_add(words[0] as usize);
        }
        if let Some((known, cached)) = &recent[hash % RECENT]
            && known.len() == key.len()
            && (0..key.len()).all(|word| known[word] == key[word])
        {
            return cached.clone();
        }
        let key: Key = key[..].into();
        let found = self.bind_groups.cache.get(&key).unwrap_or_else(|| {
            let made = self.uncached_bind_group(dispatch, group);
            self.bind_groups.cache.insert(key.clone(), made.clone(), 1);
            made
        });
        self.bind_groups.recent[hash % RECENT] = Some((key, found.clone()));
        found
    }

    fn uncached_bind_group(&mut self, dispatch: &Dispatch, group: u32) -> Rc<wgpu::BindGroup> {
        let members = dispatch.pipeline.slots.iter().zip(&dispatch.resources).filter(|(slot, _)| slot.group == group);
        let (mut entries, mut has_only_buffers) = (Vec::new(), true);
        self.bind_groups.created += 1;
        self.bind_groups.dynamic_offsets.clear();
        for (slot, bound) in members.clone() {
            let Bound::Buffer(span) = bound else {
                has_only_buffers = false;
                continue;
            };
            if slot.has_dynamic_offset {
                self.bind_groups.dynamic_offsets.push(span.offset as u32);
            }
            let resource = buffer_binding(span, slot.fixed_offset(span));
            entries.push(wgpu::BindGroupEntry { binding: slot.binding, resource });
        }
        let Adopted { js, layouts, .. } = self.adopted(&dispatch.pipeline);
        if !has_only_buffers {
            let members = Value::List(members.map(|(slot, bound)| describe_member(slot, bound)).collect_vec());
            self.bridge.lend(&self.bridge.bind_group(js, group, &to_js(&members)));
        }
        let layout = &layouts[group as usize];
        Rc::new(self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries }))
    }
}
