//! Bind groups, cached. Making one costs more than all the rest of a launch.

use super::layout::Member;
use super::pipelines::Adopted;
use super::{WebGpuBackend, to_js, wgpu_buffer};
use crate::cache::Cache;
use crate::command::{APP_OBJECT, Bound, Dispatch, Slot, Span};
use crate::wgsl::Resource;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;

/// How many bind groups one generation of the cache holds.
const GENERATION: usize = 4096;
/// A canvas gives a new texture for each frame, so far fewer groups with the app's objects are worth keeping.
const GENERATION_WITH_APP_OBJECTS: usize = 512;

/// The pipeline's id and the group, then three numbers for each member, of which the first is its id or 0.
type Key = [u64];
type Groups = Cache<Box<Key>, Rc<wgpu::BindGroup>>;

pub struct BindGroups {
    cache: Groups,
    /// These keep the app's objects alive, and nothing tells when it is done with one. So they also age.
    with_app_objects: Groups,
    destroyed_buffers: FxHashSet<u64>,
    /// Set when a submit fails, since a cached group may be what was invalid.
    is_suspect: Rc<Cell<bool>>,
    /// The key being looked up, kept so that a lookup allocates nothing.
    key: Vec<u64>,
    pub created: u64,
}

impl Default for BindGroups {
    fn default() -> Self {
        BindGroups {
            cache: Cache::new(GENERATION),
            with_app_objects: Cache::new(GENERATION_WITH_APP_OBJECTS),
            destroyed_buffers: FxHashSet::default(),
            is_suspect: Rc::default(),
            key: Vec::new(),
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

    pub fn suspect_flag(&self) -> Rc<Cell<bool>> {
        self.is_suspect.clone()
    }

    /// Drops the groups that name a destroyed buffer, or all of them after a failed submit. Ids are never reused, so a
    /// stale group does no harm meanwhile, and one scan can serve many buffers.
    pub fn evict(&mut self) {
        let (is_suspect, destroyed) = (self.is_suspect.take(), std::mem::take(&mut self.destroyed_buffers));
        if is_suspect || !destroyed.is_empty() {
            for groups in [&mut self.cache, &mut self.with_app_objects] {
                groups.retain(|key, _| !is_suspect && !ids_in(key).any(|id| destroyed.contains(id)));
            }
        }
    }

    /// Returns whether any group with one of the app's objects is left.
    pub fn age(&mut self) -> bool {
        self.with_app_objects.age();
        self.with_app_objects.values().next().is_some()
    }

    fn find(&mut self) -> Option<Rc<wgpu::BindGroup>> {
        let (groups, key) = self.groups_for_key();
        groups.get(key).cloned()
    }

    fn add(&mut self, group: wgpu::BindGroup) -> Rc<wgpu::BindGroup> {
        self.created += 1;
        let ((groups, key), group) = (self.groups_for_key(), Rc::new(group));
        groups.insert(key.into(), group.clone(), 1);
        group
    }

    fn groups_for_key(&mut self) -> (&mut Groups, &Key) {
        let has_app_object = ids_in(&self.key).any(|id| id & APP_OBJECT != 0);
        (if has_app_object { &mut self.with_app_objects } else { &mut self.cache }, &self.key)
    }
}

fn ids_in(key: &Key) -> impl Iterator<Item = &u64> {
    key[2..].chunks_exact(3).map(|member| &member[0])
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
        let key = &mut self.bind_groups.key;
        key.clear();
        key.extend_from_slice(&[dispatch.pipeline.id, group.into()]);
        for (slot, bound) in members(dispatch, group) {
            key.extend_from_slice(&match bound {
                Bound::Buffer { span, .. } => {
                    let fixed_offset = slot.fixed_offset(span);
                    if slot.has_dynamic_offset {
                        offsets.push((span.offset - fixed_offset) as u32);
                    }
                    [span.buffer.id, fixed_offset, span.size]
                }
                Bound::AppTexture(texture) => [APP_OBJECT | texture.identity.id, 0, 0],
                Bound::Sampler(sampler) => {
                    let [choices, clamps] = sampler.key();
                    [0, choices, clamps]
                }
            });
        }
        self.bind_groups.find().unwrap_or_else(|| {
            let made = self.new_bind_group(dispatch, group);
            // A group expires with its video frame, and until then would keep the decoder from reusing that.
            if members(dispatch, group).any(|(_, bound)| matches!(bound, Bound::AppTexture(it) if it.video.is_some())) {
                self.bind_groups.created += 1;
                return Rc::new(made);
            }
            self.bind_groups.add(made)
        })
    }

    /// For one of the backend's own kernels. No pipeline of the runtime's has the id 0.
    pub(super) fn own_bind_group(
        &mut self,
        kernel: u64,
        spans: &[&Span],
        make: impl FnOnce(&wgpu::Device) -> wgpu::BindGroup,
    ) -> Rc<wgpu::BindGroup> {
        let members = spans.iter().flat_map(|span| [span.buffer.id, span.offset, span.size]);
        self.bind_groups.key.splice(.., [0, kernel].into_iter().chain(members));
        self.bind_groups.find().unwrap_or_else(|| self.bind_groups.add(make(&self.device)))
    }

    fn new_bind_group(&self, dispatch: &Dispatch, group: u32) -> wgpu::BindGroup {
        let is_buffer = |slot: &Slot| matches!(slot.resource, Resource::Buffer { .. });
        let Adopted { js, layouts, .. } = self.adopted(&dispatch.pipeline);
        let buffers = members(dispatch, group).filter(|(slot, _)| is_buffer(slot)).filter_map(|(slot, bound)| {
            let Bound::Buffer { span, .. } = bound else { return None };
            Some(wgpu::BindGroupEntry {
                binding: slot.binding,
                resource: buffer_binding(span, slot.fixed_offset(span)),
            })
        });
        if !members(dispatch, group).all(|(slot, _)| is_buffer(slot)) {
            let members: Vec<Member> = members(dispatch, group).map(Member::of).collect();
            self.bridge.lend(&self.bridge.bind_group(js, group, &to_js(&members)));
        }
        let (layout, entries) = (&layouts[group as usize], &buffers.collect::<Vec<_>>());
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}
