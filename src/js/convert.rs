//! Values that come in from JS. `face/encode.ts` writes the tokens that `decode` reads.

use crate::backend::webgpu::{JsBytes, message_of};
use crate::collect::Collect;
use crate::data::{DType, Foreign, HandleId, HostArray, Slice, Value};
use crate::error::{Code, Diagnostic, Error};
use crate::runtime::Arguments;
use crate::wgsl::Layout;
use js_sys::{Array, Reflect};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub struct Decoder<'a> {
    tokens: &'a [f64],
    objects: &'a Array,
    names: &'a [Rc<str>],
}

/// A call takes four values at most. Those that it leaves out are `Nothing`.
pub fn decode(tokens: &[f64], objects: &JsValue, names: &[Rc<str>]) -> [Value; 4] {
    let mut decoder = Decoder::new(tokens, objects, names);
    std::array::from_fn(|_| decoder.value())
}

pub fn dtype_of(code: u32) -> DType {
    DType::ALL[code as usize % DType::ALL.len()]
}

const BUFFER: u32 = 8;

impl Arguments for Decoder<'_> {
    #[inline(always)]
    fn buffer(&mut self) -> Option<Slice> {
        let [tag, handle, dtype, offset, length, ref rest @ ..] = *self.tokens else { return None };
        if tag != f64::from(BUFFER) {
            return None;
        }
        self.tokens = rest;
        let (handle, dtype) = (HandleId(handle as u64), dtype_of(dtype as u32));
        Some(Slice { handle, dtype, offset: offset as u64, length: length as u64 })
    }

    fn pack(&mut self, layout: &Layout, packed: &mut Vec<u8>) -> Option<()> {
        layout.pack(&self.value(), packed).ok()
    }
}

impl<'a> Decoder<'a> {
    pub fn new(tokens: &'a [f64], objects: &'a JsValue, names: &'a [Rc<str>]) -> Self {
        Decoder { tokens, objects: objects.unchecked_ref(), names }
    }

    fn number(&mut self) -> f64 {
        let [number, ref rest @ ..] = *self.tokens else { return 0.0 };
        self.tokens = rest;
        number
    }

    fn index(&mut self) -> u32 {
        self.number() as u32
    }

    fn object(&mut self) -> JsValue {
        let index = self.index();
        self.objects.get(index)
    }

    fn text(&mut self) -> Rc<str> {
        self.object().as_string().unwrap_or_default().into()
    }

    /// An interned name, or 0 and then a string.
    fn name(&mut self) -> Rc<str> {
        let interned = self.names.get((self.index() as usize).wrapping_sub(1));
        interned.cloned().unwrap_or_else(|| self.text())
    }

    /// The encoder bounds the depth.
    fn value(&mut self) -> Value {
        if let Some(slice) = self.buffer() {
            return Value::Buffer(slice);
        }
        match self.index() {
            1 => Value::Bool(self.index() == 1),
            2 => Value::Number(self.number()),
            3 => Value::Text(self.name()),
            4 => {
                let count = self.index() as usize;
                Value::Numbers(self.tokens.split_off(..count).unwrap_or_default().to_vec())
            }
            5 => Value::Array(HostArray {
                dtype: dtype_of(self.index()),
                bytes: JsBytes::wrap(self.object().unchecked_into()),
            }),
            6 => Value::List((0..self.index()).map(|_| self.value()).collect()),
            7 => Value::Record((0..self.index()).map(|_| (self.name(), self.value())).collect()),
            9 => Value::Foreign(Rc::new(Foreign {
                class: self.text(),
                object: Rc::new(self.object()),
                attributes: self.value(),
            })),
            10 => Value::Other(self.text()),
            _ => Value::Nothing,
        }
    }
}

pub fn diagnostics(diagnostics: &[Diagnostic]) -> Value {
    let describe = |Diagnostic { severity, message, line, column }: &Diagnostic| {
        Value::record([
            ("severity", ["error", "warning", "info"][*severity as usize].into()),
            ("message", message.as_str().into()),
            ("line", (*line).into()),
            ("column", (*column).into()),
        ])
    };
    Value::List(diagnostics.iter().map(describe).collect_vec())
}

/// What a callback threw. Where that is one of our own errors, it keeps its code.
pub fn caught(thrown: JsValue) -> Error {
    let name = Reflect::get(&thrown, &"code".into()).ok().and_then(|code| code.as_string());
    let code = [Code::Compile, Code::OutOfMemory].into_iter().find(|code| Some(code.name()) == name.as_deref());
    Error::thrown(code.unwrap_or(Code::InvalidArgument), message_of(&thrown), Rc::new(thrown))
}
