//! From the tokens that `face/values/encode.ts` writes to values.

use super::held_frame::HeldFrame;
use crate::backend::webgpu::JsBytes;
use crate::data::{
    AppBuffer, AppTexture, DType, HandleId, HostArray, Identity, Slice, TextureInfo, Value, Video, grow_heap,
};
use js_sys::Array;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// The first token of each value, as `Tag` in `encode.ts` has them.
mod tag {
    pub const NOTHING: usize = 0;
    pub const BOOL: usize = 1;
    pub const NUMBER: usize = 2;
    pub const TEXT: usize = 3;
    pub const NUMBERS: usize = 4;
    pub const BULK: usize = 5;
    pub const LIST: usize = 6;
    pub const RECORD: usize = 7;
    pub const BUFFER: usize = 8;
    pub const APP_BUFFER: usize = 9;
    pub const APP_TEXTURE: usize = 10;
    pub const APP_TEXTURE_VIEW: usize = 11;
    pub const OTHER: usize = 12;
    pub const TEXTURE: usize = 13;
    pub const VIDEO: usize = 14;
}

/// About what a token takes once it is part of a `Value`.
const BYTES_PER_TOKEN: usize = 16;

const WHOLE_VALUES: &str = "the face writes whole values";

pub fn handle_of(id: f64) -> HandleId {
    HandleId(id as u64)
}

/// `dtype` is a place in `DType::ALL`.
pub fn slice_of(handle: f64, dtype: usize, offset: f64, length: f64) -> Slice {
    Slice { handle: handle_of(handle), dtype: DType::ALL[dtype], offset: offset as u64, length: length as u64 }
}

pub struct Decoder<'a> {
    tokens: &'a [f64],
    texts: &'a [Rc<str>],
    objects: &'a Array,
}

impl<'a> Decoder<'a> {
    /// A call is the number of its tokens, and then its values.
    pub fn new(call: &'a [f64], texts: &'a [Rc<str>], objects: &'a Array) -> Self {
        let tokens = &call[1..][..call[0] as usize];
        grow_heap(tokens.len() * BYTES_PER_TOKEN);
        Decoder { tokens, texts, objects }
    }

    /// All the values that are left.
    pub fn values(&mut self) -> Vec<Value> {
        let mut values = Vec::with_capacity(6);
        while !self.tokens.is_empty() {
            values.push(self.value());
        }
        values
    }

    /// Takes the tag if it is this one.
    fn take_tag(&mut self, tag: usize) -> bool {
        self.tokens[0] == tag as f64 && self.tokens.split_off_first().is_some()
    }

    /// Takes the next value if it is `Nothing`.
    pub fn take_nothing(&mut self) -> bool {
        self.take_tag(tag::NOTHING)
    }

    /// Takes the next value if it is a buffer.
    pub fn take_buffer(&mut self) -> Option<Slice> {
        self.take_tag(tag::BUFFER).then(|| self.slice())
    }

    /// If the next value is a record, this gives how many fields follow. Each is a `name` and then a value.
    pub fn open_record(&mut self) -> Option<usize> {
        self.take_tag(tag::RECORD).then(|| self.index())
    }

    pub fn name(&mut self) -> &'a str {
        &self.texts[self.index()]
    }

    fn slice(&mut self) -> Slice {
        let (&[handle, dtype, offset, length], rest) = self.tokens.split_first_chunk().expect(WHOLE_VALUES);
        self.tokens = rest;
        slice_of(handle, dtype as usize, offset, length)
    }

    fn number(&mut self) -> f64 {
        *self.tokens.split_off_first().expect(WHOLE_VALUES)
    }

    fn index(&mut self) -> usize {
        self.number() as usize
    }

    fn count(&mut self) -> u64 {
        self.number() as u64
    }

    fn dtype(&mut self) -> DType {
        DType::ALL[self.index()]
    }

    fn text(&mut self) -> Rc<str> {
        self.texts[self.index()].clone()
    }

    fn object(&mut self) -> JsValue {
        self.objects.get(self.index() as u32)
    }

    /// The encoder bounds the depth.
    pub fn value(&mut self) -> Value {
        match self.index() {
            tag::BOOL => Value::Bool(self.index() == 1),
            tag::NUMBER => Value::Number(self.number()),
            tag::TEXT => Value::Text(self.text()),
            tag::NUMBERS => {
                let count = self.index();
                Value::Numbers(self.tokens.split_off(..count).expect(WHOLE_VALUES).to_vec())
            }
            tag::BULK => {
                Value::Array(HostArray { dtype: self.dtype(), bytes: JsBytes::wrap(self.object().unchecked_into()) })
            }
            tag::LIST => Value::List((0..self.index()).map(|_| self.value()).collect()),
            tag::RECORD => Value::Record((0..self.index()).map(|_| (self.text(), self.value())).collect()),
            tag::BUFFER => Value::Buffer(self.slice()),
            tag::TEXTURE => Value::DeviceTexture(self.slice()),
            tag::APP_BUFFER => Value::AppBuffer(Rc::new(AppBuffer {
                raw: Box::new(self.object()),
                identity: self.identity(),
                size: self.count(),
                usage: self.count(),
                is_mapped: self.index() == 1,
            })),
            kind @ (tag::APP_TEXTURE | tag::APP_TEXTURE_VIEW) => Value::AppTexture(Rc::new(AppTexture {
                raw: Box::new(self.object()),
                identity: self.identity(),
                info: (kind == tag::APP_TEXTURE).then(|| self.texture_info()),
                video: None,
            })),
            tag::VIDEO => Value::AppTexture(Rc::new(AppTexture {
                raw: Box::new(self.object()),
                identity: self.identity(),
                info: None,
                video: Some(Video { is_playing: self.index() == 1, hold: HeldFrame::of(self.object()) }),
            })),
            tag::OTHER => Value::Other(self.text()),
            _ => Value::Nothing,
        }
    }

    fn identity(&mut self) -> Identity {
        Identity {
            id: self.count(),
            allocation: Some(self.number()).filter(|&id| id >= 0.0).map(|id| id as u64),
            is_exposed: self.index() == 1,
        }
    }

    fn texture_info(&mut self) -> TextureInfo {
        TextureInfo {
            format: self.text(),
            dimension: self.text(),
            texture_binding_view_dimension: Some(self.text()).filter(|name| !name.is_empty()),
            size: [self.count(), self.count(), self.count()],
            mip_level_count: self.count(),
            sample_count: self.count(),
            usage: self.count(),
        }
    }
}
