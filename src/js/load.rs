//! `load`, with its data pulled from the face.

use super::Core;
use super::host::caught;
use crate::backend::webgpu::{JsBytes, to_js};
use crate::cause::Task;
use crate::data::{Bytes, DType};
use crate::error::Result;
use crate::fail;
use crate::runtime::Expected;
use js_sys::Promise;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::pin::Pin;
use std::task::Poll;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    /// See `face/loading/pieces.ts`.
    pub type Pieces;

    #[wasm_bindgen(method)]
    fn next(this: &Pieces, bytes: f64) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn stopped(this: &Pieces) -> Promise;
}

#[derive(Deserialize)]
struct Load {
    dtype: DType,
    options: Option<LoadOptions>,
}

/// The face checks and calls the signal and the callback.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct LoadOptions {
    length: Option<u64>,
    signal: IgnoredAny,
    on_progress: IgnoredAny,
}

impl Load {
    fn expected(&self, size: Option<u64>, hint: Option<u64>) -> Result<Expected> {
        let length = self.options.as_ref().and_then(|options| options.length);
        Ok(match (length.map(|length| length * self.dtype.size()), size) {
            (Some(bytes), Some(size)) if bytes != size => {
                fail!(InvalidArgument, "expected {bytes} bytes, but the source has {size}")
            }
            (Some(bytes), _) | (_, Some(bytes)) => Expected::Exactly(bytes),
            (None, None) => hint.map_or(Expected::Unknown, Expected::About),
        })
    }
}

fn next_piece(pieces: &Pieces, bytes: u64) -> Task<Result<Option<Bytes>>> {
    let piece = JsFuture::from(pieces.next(bytes as f64));
    Box::pin(async {
        let piece = piece.await.map_err(caught)?;
        Ok(piece.is_object().then(|| JsBytes::wrap(piece.unchecked_into())))
    })
}

#[wasm_bindgen]
impl Core {
    /// `size` is the source's length in bytes if that is certain, and `hint` if it is not. Bad arguments are refused at
    /// once. Resolves with the handle's id and length, and rejects only after it has freed what it held.
    pub fn load(&self, at: usize, pieces: Pieces, size: Option<f64>, hint: Option<f64>) -> Option<Promise> {
        self.host.answer(|| {
            let call: Load = self.channel.arguments(at)?;
            let expected = call.expected(size.map(|size| size as u64), hint.map(|hint| hint as u64))?;
            let stopped = pieces.stopped();
            let mut load =
                self.runtime.load(call.dtype, expected, Box::new(move |bytes| next_piece(&pieces, bytes)))?;
            let mut stopped = JsFuture::from(stopped);
            let unless_stopped = std::future::poll_fn(move |context| match Pin::new(&mut stopped).poll(context) {
                Poll::Ready(Ok(why) | Err(why)) => Poll::Ready(Err(caught(why))),
                Poll::Pending => load.as_mut().poll(context),
            });
            let loaded = async { unless_stopped.await.map(|slice| to_js(&(slice.handle.0, slice.length))) };
            Ok(Some(self.host.promise(loaded)))
        })
    }
}
