//! The idle buffers of one usage, by size class. Textures have classes of their own, beside those of buffers.

use super::size_class;
use crate::command::GpuBuffer;
use crate::data::TextureInfo;
use std::collections::VecDeque;
use std::rc::Rc;

/// Idle bytes that are always worth keeping.
const LEAST_ALLOWANCE: u64 = 256 << 10;
/// Textures of one class may differ in shape. Looking further than this for a match would make the cost quadratic.
const MOST_SHAPES_TRIED: usize = 64;

#[derive(Default)]
pub struct Shelf {
    classes: Vec<Class>,
    pub bytes_reserved: u64,
    pub bytes_in_use: u64,
    /// Idle, but locked: only recorded work may reuse them before the submit.
    pub bytes_stranded: u64,
    peak_in_use: u64,
    /// Bytes that were evicted and then asked for again.
    bytes_missed: u64,
    /// Counts arrivals, to order buffers by how long they have been idle.
    pub clock: u64,
}

#[derive(Default)]
struct Class {
    /// Oldest first, each with the `clock` at its arrival.
    ready: VecDeque<(Rc<GpuBuffer>, u64)>,
    stranded: Vec<Rc<GpuBuffer>>,
    /// How many of its buffers were evicted to make room, and have not been asked for again.
    evicted: u32,
}

impl Shelf {
    fn class(&mut self, size: u64, is_texture: bool) -> &mut Class {
        let index = 2 * size_class::index(size) + usize::from(is_texture);
        if index >= self.classes.len() {
            self.classes.resize_with(index + 1, Class::default);
        }
        &mut self.classes[index]
    }

    pub fn bytes_idle(&self) -> u64 {
        self.bytes_reserved - self.bytes_in_use
    }

    pub fn lend(&mut self, size: u64) {
        self.bytes_in_use += size;
        self.peak_in_use = self.peak_in_use.max(self.bytes_in_use);
    }

    /// How many idle bytes may stay when the pool has to grow. It is the most that the app has used at once, plus the
    /// size of each buffer that was evicted and then asked for again. An app whose sizes keep growing never asks for an
    /// evicted size again, so its old buffers do not pile up.
    pub fn allowance(&self) -> u64 {
        self.peak_in_use.max(LEAST_ALLOWANCE) + self.bytes_missed
    }

    pub fn forget_history(&mut self) {
        self.peak_in_use = self.bytes_in_use;
        self.bytes_missed /= 2;
    }

    pub fn note_miss(&mut self, size: u64, is_texture: bool) {
        let class = self.class(size, is_texture);
        if class.evicted > 0 {
            class.evicted -= 1;
            self.bytes_missed += size;
        }
    }

    pub fn put(&mut self, buffer: Rc<GpuBuffer>) {
        if buffer.is_locked.get() {
            self.bytes_stranded += buffer.size;
            self.class(buffer.size, buffer.texture.is_some()).stranded.push(buffer);
        } else {
            self.clock += 1;
            let clock = self.clock;
            self.class(buffer.size, buffer.texture.is_some()).ready.push_back((buffer, clock));
        }
    }

    /// The newest comes first, so that a loop meets the same buffers again, and their cached bind groups.
    pub fn take(&mut self, size: u64, texture: Option<&Rc<TextureInfo>>, may_be_locked: bool) -> Option<Rc<GpuBuffer>> {
        let Class { ready, stranded, .. } = self.class(size, texture.is_some());
        let fits = |buffer: &Rc<GpuBuffer>| buffer.texture.as_ref() == texture;
        if may_be_locked && let Some(newer) = stranded.iter().rev().take(MOST_SHAPES_TRIED).position(fits) {
            let buffer = stranded.remove(stranded.len() - 1 - newer);
            self.bytes_stranded -= buffer.size;
            return Some(buffer);
        }
        let newer = ready.iter().rev().take(MOST_SHAPES_TRIED).position(|(buffer, _)| fits(buffer))?;
        ready.remove(ready.len() - 1 - newer).map(|(buffer, _)| buffer)
    }

    /// Makes the stranded buffers of the same class as `like` ready again. Call it after a submit has unlocked them.
    pub fn free_stranded(&mut self, like: &GpuBuffer) {
        for buffer in std::mem::take(&mut self.class(like.size, like.texture.is_some()).stranded) {
            self.bytes_stranded -= buffer.size;
            self.put(buffer);
        }
    }

    /// Takes out the unlocked buffer that has been idle longest, if it arrived no later than `clock`. With `remember`,
    /// a later request for its size counts as a miss, which raises the allowance.
    pub fn evict(&mut self, clock: u64, remember: bool) -> Option<Rc<GpuBuffer>> {
        let arrival = |class: &Class| class.ready.front().map_or(u64::MAX, |(_, arrival)| *arrival);
        let class = self.classes.iter_mut().min_by_key(|class| arrival(class)).filter(|it| arrival(it) <= clock)?;
        let (buffer, _) = class.ready.pop_front()?;
        class.evicted = if remember { class.evicted.saturating_add(1) } else { 0 };
        Some(buffer)
    }
}
