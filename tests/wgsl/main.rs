//! The WGSL scanner, checked against naga wherever naga has an opinion.
#![cfg(not(target_arch = "wasm32"))]

mod constants;
mod exercise;
mod grid_offset;
mod immediates;
mod layouts;
mod limits;
mod mutations;
mod packing;
mod reflection;
mod resource_uses;
mod scanning;
mod statements;
mod uses;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use sluice::data::Value;
use sluice::error::{Code, Error, Result};
use sluice::wgsl::{EntryPoint, GivenOverride, Layout, Module, Override, Overrides, Resource};

const SAMPLE: &str = include_str!("samples/particles.wgsl");

fn reflect(text: &str) -> Result<EntryPoint> {
    Module::scan(text)?.reflect("main", &Overrides::new())
}

/// Reflects `declarations` with an entry point that runs `body`.
fn reflect_body(declarations: &str, body: &str) -> Result<EntryPoint> {
    reflect(&format!("{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}"))
}

fn try_layout(declarations: &str, ty: &str) -> Result<Layout> {
    let declarations = format!("{declarations}\n@group(0) @binding(0) var<storage, read_write> data: {ty};");
    match reflect_body(&declarations, "_ = &data;")?.bindings.remove(0).resource {
        Resource::Buffer { layout, .. } => Ok(layout),
        other => panic!("not a buffer: {other:?}"),
    }
}

fn layout(declarations: &str, ty: &str) -> Layout {
    try_layout(declarations, ty).unwrap()
}

fn pack(layout: &Layout, value: &Value) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    layout.pack(value, &mut bytes).map(|()| bytes)
}

fn binding_names(entry: &EntryPoint) -> Vec<&str> {
    entry.bindings.iter().map(|binding| &*binding.name).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, code: Code, words: &str) -> Error {
    let Err(error) = result else { panic!("accepted, but expected: {words}") };
    assert!(error.code() == code && error.message().contains(words), "expected `{words}`, got {error:?}");
    error
}

fn position(error: &Error) -> (u32, u32) {
    (error.diagnostics()[0].line, error.diagnostics()[0].column)
}

fn naga_parse(text: &str) -> naga::Module {
    naga::front::wgsl::parse_str(text).unwrap_or_else(|error| panic!("{}\n{text}", error.emit_to_string(text)))
}

fn naga_validate(text: &str) -> (naga::Module, ModuleInfo) {
    let module = naga_parse(text);
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{error:?}\n{text}")))
}
