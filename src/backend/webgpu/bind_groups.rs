//! Bind groups, cached. Making one costs more than all the rest of a launch.

use super::layout::{dimension_name, sampler_descriptor};
use super::pipelines::RawPipeline;
use super::{WebGpuBackend, raw, wgpu_buffer};
use crate::cache::Cache;
use crate::collect::Collect;
use crate::command::{Bound, Dispatch, Slot, Span};
use crate::data::Foreign;
use crate::wgsl::Resource;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;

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

enum Made<'a> {
    Buffer(&'a Span, u64),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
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
                Bound::Buffer(span) if slot.has_dynamic_offset => {
                    dynamic_offsets.push(span.offset as u32);
                    [span.buffer.id, 0, span.size]
                }
                Bound::Buffer(span) => [span.buffer.id, span.offset, span.size],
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
        let members = members.collect_vec();
        self.bind_groups.created += 1;
        self.bind_groups.dynamic_offsets.clear();
        for member in &members {
            if let (Slot { has_dynamic_offset: true, .. }, Bound::Buffer(span)) = member {
                self.bind_groups.dynamic_offsets.push(span.offset as u32);
            }
        }
        let layout = &raw::<RawPipeline>(&*dispatch.pipeline.raw).layouts[group as usize];
        Rc::new(self.new_bind_group(layout, &members))
    }

    fn new_bind_group(&self, layout: &wgpu::BindGroupLayout, members: &[(&Slot, &Bound)]) -> wgpu::BindGroup {
        let made = members.iter().map(|(slot, bound)| match bound {
            Bound::Buffer(span) => Made::Buffer(span, if slot.has_dynamic_offset { 0 } else { span.offset }),
            Bound::Texture(texture) => Made::View(self.view_of(texture, &slot.resource)),
            Bound::Sampler(spec) => Made::Sampler(self.device.create_sampler(&sampler_descriptor(spec))),
        });
        let made: Vec<Made<'_>> = made.collect_vec();
        let entries = members.iter().zip(&made).map(|((slot, _), made)| wgpu::BindGroupEntry {
            binding: slot.binding,
            resource: match made {
                Made::Buffer(span, offset) => buffer_binding(span, *offset),
                Made::View(view) => wgpu::BindingResource::TextureView(view),
                Made::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            },
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries.collect_vec(),
        })
    }

    fn view_of(&self, texture: &Foreign, resource: &Resource) -> wgpu::TextureView {
        let (dimension, is_storage) = match resource {
            Resource::StorageTexture { dimension, .. } => (dimension_name(*dimension), true),
            Resource::Texture { dimension, .. } => (dimension_name(*dimension), false),
            _ => ("2d", false),
        };
        let source = self.bridge.view_source(raw(&*texture.object), dimension, is_storage);
        // wgpu only stores this description.
        let unused = wgpu::TextureDescriptor {
            label: None,
            size: Default::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::empty(),
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        self.device
            .create_texture_from_webgpu_handle(source.unchecked_into(), &unused, None)
            .create_view(&Default::default())
    }
}
