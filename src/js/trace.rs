//! A trace's entries, in the shape that `face/trace.ts` takes.

use super::calls::Answer;
use crate::collect::Collect;
use crate::data::Value;
use crate::runtime::Runtime;
use crate::stream::{Event, TraceEntry};

pub fn end(runtime: &Runtime, id: u32) -> Answer {
    let entries = runtime.end_trace(id);
    Box::pin(async { Ok(Value::List(entries.await.iter().map(|entry| timed_entry(entry)).collect_vec())) })
}

fn timed_entry(entry: &TraceEntry) -> Value {
    let on_gpu =
        |time: fn(f64, f64) -> f64| entry.on_gpu.get().map_or(Value::Nothing, |(start, end)| time(start, end).into());
    let event = match &entry.event {
        Event::Launch { label, workgroups, reads, writes } => Value::record([
            ("kind", "launch".into()),
            ("label", Value::Text(label.clone())),
            ("workgroups", workgroups.map_or("indirect".into(), Value::from)),
            ("reads", Value::texts(reads)),
            ("writes", Value::texts(writes)),
            ("gpuMs", on_gpu(|start, end| end - start)),
        ]),
        Event::Transfer(kind, bytes) => Value::record([("kind", (*kind).into()), ("bytes", (*bytes).into())]),
        Event::Submit(cause) => Value::record([("kind", "submit".into()), ("cause", cause.name().into())]),
    };
    Value::record([("entry", event), ("hostMs", entry.host_ms.into()), ("gpuStartMs", on_gpu(|start, _| start))])
}
