//! Traces, in the shape that `face/runtime/trace.ts` takes.

use super::Core;
use crate::stream::{Event, TraceEntry};
use js_sys::Promise;
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TimedEntry {
    entry: Entry,
    host_ms: f64,
    gpu_start_ms: Option<f64>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Entry {
    Launch {
        kind: &'static str,
        label: Rc<str>,
        workgroups: Workgroups,
        reads: Vec<Rc<str>>,
        writes: Vec<Rc<str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        gpu_ms: Option<f64>,
    },
    Transfer {
        kind: &'static str,
        bytes: u64,
    },
    Submit {
        kind: &'static str,
        cause: &'static str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Workgroups {
    Indirect,
    #[serde(untagged)]
    Direct([u32; 3]),
}

fn timed_entry(traced: Rc<TraceEntry>) -> TimedEntry {
    let on_gpu = traced.on_gpu.get();
    let entry = match &traced.event {
        Event::Launch { label, workgroups, reads, writes } => Entry::Launch {
            kind: "launch",
            label: label.clone(),
            workgroups: workgroups.map_or(Workgroups::Indirect, Workgroups::Direct),
            reads: reads.clone(),
            writes: writes.clone(),
            gpu_ms: on_gpu.map(|(start, end)| end - start),
        },
        Event::Transfer(kind, bytes) => Entry::Transfer { kind, bytes: *bytes },
        Event::Submit(cause) => Entry::Submit { kind: "submit", cause: cause.name() },
    };
    TimedEntry { entry, host_ms: traced.host_ms, gpu_start_ms: on_gpu.map(|(start, _)| start) }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = beginTrace)]
    pub fn begin_trace(&self) -> u32 {
        self.host.answer(|| self.runtime.begin_trace())
    }

    #[wasm_bindgen(js_name = endTrace)]
    pub fn end_trace(&self, id: u32) -> Promise {
        let entries = self.runtime.end_trace(id);
        self.host.answer_later(|| Ok(async { Ok(entries.await.into_iter().map(timed_entry).collect::<Vec<_>>()) }))
    }
}
