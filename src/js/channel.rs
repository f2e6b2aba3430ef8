//! The wasm memory into which the face writes the app's values, as tokens. `face/wasm/channel.ts` is the other end.

use super::decode::Decoder;
use crate::data::{Positional, Value};
use crate::error::Result;
use js_sys::Array;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// A shared reference: clones are the same channel.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Channel(Rc<Contents>);

struct Contents {
    /// The face writes straight into this, between calls.
    tokens: RefCell<Vec<f64>>,
    /// Tokens name a string by its place here, so that one that recurs is converted from UTF-16 only once.
    texts: RefCell<Vec<Rc<str>>>,
    /// What stays in JS, such as large arrays and textures. Tokens name those by their place too.
    objects: Array,
}

#[wasm_bindgen]
impl Channel {
    #[wasm_bindgen(constructor)]
    pub fn new(objects: Array) -> Channel {
        Channel(Rc::new(Contents { tokens: RefCell::default(), texts: RefCell::default(), objects }))
    }

    /// Makes room for exactly this many tokens, and gives their address.
    pub fn resize(&self, capacity: usize) -> *mut f64 {
        let mut tokens = self.0.tokens.borrow_mut();
        tokens.resize(capacity, 0.0);
        tokens.shrink_to_fit();
        tokens.as_mut_ptr()
    }

    /// Gives the text's place.
    pub fn intern(&self, text: &str) -> usize {
        let mut texts = self.0.texts.borrow_mut();
        texts.push(text.into());
        texts.len() - 1
    }

    #[wasm_bindgen(js_name = forgetTexts)]
    pub fn forget_texts(&self) {
        self.0.texts.take();
    }
}

impl Channel {
    /// Reads the call whose tokens begin at `at`. The channel is borrowed meanwhile, so `read` must run no app code.
    pub(super) fn read<T>(&self, at: usize, read: impl FnOnce(&mut Decoder) -> T) -> T {
        read(&mut Decoder::new(&self.0.tokens.borrow()[at..], &self.0.texts.borrow(), &self.0.objects))
    }

    /// That call's values. They borrow nothing, so a callback may use the channel.
    pub(super) fn values(&self, at: usize) -> Vec<Value> {
        self.read(at, |decoder| decoder.values())
    }

    /// Those values as the fields of a struct, in order.
    pub(super) fn arguments<T: DeserializeOwned>(&self, at: usize) -> Result<T> {
        T::deserialize(Positional(&self.values(at)))
    }
}
