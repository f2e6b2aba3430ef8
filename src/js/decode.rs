//! From the tokens that `face/values/encode.ts` writes to values.

use crate::backend::webgpu::JsBytes;
use crate::data::{AppBuffer, AppTexture, DType, HandleId, HostArray, Slice, TextureInfo, Value, grow_heap};
use js_sys::Array;
use smallvec::SmallVec;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub type Values = SmallVec<[Value; 12]>;

/// The first token of each value, as `Tag` in `encode.ts` has them.
mod tag {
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
}

/// About what a token takes once it is part of a `Value`.
const BYTES_PER_TOKEN: usize = 16;

pub struct Decoder<'a> {
    tokens: &'a [f64],
    texts: &'a [Rc<str>],
    objects: &'a Array,
}

impl<'a> Decoder<'a> {
    pub fn new(tokens: &'a [f64], texts: &'a [Rc<str>], objects: &'a Array) -> Self {
        Decoder { tokens, texts, objects }
    }

    /// A call is the number of its tokens, and then its values.
    pub fn call(mut self) -> Values {
        let count = self.index();
        self.tokens = &self.tokens[..count];
        grow_heap(count * BYTES_PER_TOKEN);
        let mut values = Values::new();
        while !self.tokens.is_empty() {
            values.push(self.value());
        }
        values
    }

    fn number(&mut self) -> f64 {
        *self.tokens.split_off_first().expect("the face writes whole values")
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
    fn value(&mut self) -> Value {
        match self.index() {
            tag::BOOL => Value::Bool(self.index() == 1),
            tag::NUMBER => Value::Number(self.number()),
            tag::TEXT => Value::Text(self.text()),
            tag::NUMBERS => {
                let count = self.index();
                Value::Numbers(self.tokens.split_off(..count).expect("the face writes whole arrays").to_vec())
            }
            tag::BULK => {
                Value::Array(HostArray { dtype: self.dtype(), bytes: JsBytes::wrap(self.object().unchecked_into()) })
            }
            tag::LIST => Value::List((0..self.index()).map(|_| self.value()).collect()),
            tag::RECORD => Value::Record((0..self.index()).map(|_| (self.text(), self.value())).collect()),
            tag::BUFFER => Value::Buffer(Slice {
                handle: HandleId(self.count()),
                dtype: self.dtype(),
                offset: self.count(),
                length: self.count(),
            }),
            tag::APP_BUFFER => Value::AppBuffer(Rc::new(AppBuffer {
                raw: Box::new(self.object()),
                size: self.count(),
                usage: self.count(),
                is_mapped: self.index() == 1,
                exposed_as: Some(self.number()).filter(|&id| id >= 0.0).map(|id| id as u64),
            })),
            kind @ (tag::APP_TEXTURE | tag::APP_TEXTURE_VIEW) => Value::AppTexture(Rc::new(AppTexture {
                raw: Box::new(self.object()),
                id: self.count(),
                info: (kind == tag::APP_TEXTURE).then(|| self.texture_info()),
            })),
            tag::OTHER => Value::Other(self.text()),
            _ => Value::Nothing,
        }
    }

    fn texture_info(&mut self) -> TextureInfo {
        TextureInfo {
            format: self.text(),
            dimension: self.text(),
            width: self.count(),
            height: self.count(),
            depth_or_array_layers: self.count(),
            sample_count: self.count(),
            usage: self.count(),
        }
    }
}
