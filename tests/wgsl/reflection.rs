//! What an entry point is found to need: its bindings, constants and workgroup.

use crate::*;
use serde::Deserialize;
use sluice::wgsl::{Access, Dimension, SampleType};

const OVERRIDES: &str = "
    override side: u32;
    override depth = side / 2;
    @id(3 + 4) override scale = 1.0;
    override wide = false;
    override elsewhere: i32;
    var<workgroup> tile: array<vec3f, side * depth>;
    var<workgroup> flag: bool;
    @compute @workgroup_size(side, select(1u, 4u, wide), depth) fn main() { flag = tile[0].x > scale; }
    @compute @workgroup_size(1) fn plain() { _ = scale; }";

fn with_constants(constants: &[(&str, Value)]) -> Result<EntryPoint> {
    let given = Value::Record(constants.iter().map(|(name, value)| ((*name).into(), value.clone())).collect());
    let constants = Overrides::deserialize(&given)?;
    Module::scan(OVERRIDES)?.reflect("main", &constants)
}

fn resource(declaration: &str) -> Result<Resource> {
    Ok(reflect_body(&format!("@group(0) @binding(0) {declaration};"), "_ = x;")?.bindings.remove(0).resource)
}

#[test]
fn the_sample_reflects_with_its_bindings_sorted() {
    naga_validate(SAMPLE);
    let entry = Module::scan(SAMPLE).unwrap().reflect("advance", &Overrides::new()).unwrap();
    assert_eq!((entry.workgroup_size, entry.workgroup_memory_bytes), ([8, 2, 1], 48));
    let slots: Vec<_> = entry.bindings.iter().map(|found| (&*found.name, found.group, found.binding)).collect();
    assert_eq!(slots, [("settings", 0, 0), ("world", 0, 1), ("field", 1, 0), ("linear", 1, 1)]);
}

#[test]
fn overrides_size_the_workgroup_and_its_memory() {
    let given = [("wide", true.into()), ("side", 6u32.into()), ("scale", 0.1.into()), ("depth", Value::Nothing)];
    let entry = with_constants(&given).unwrap();
    assert_eq!((entry.workgroup_size, entry.workgroup_memory_bytes), ([6, 4, 3], 18 * 16 + 16));
    assert_eq!(entry.pipeline_constants, [("side".into(), 6.0), ("7".into(), 0.1), ("wide".into(), 1.0)]);
}

#[test]
fn an_override_that_is_not_used_is_checked_and_left_out() {
    let entry = with_constants(&[("side", 6u32.into()), ("elsewhere", 3u32.into())]).unwrap();
    assert_eq!(entry.pipeline_constants, [("side".into(), 6.0)]);
    assert_refused(with_constants(&[("side", 6u32.into()), ("elsewhere", 0.5.into())]), Code::InvalidArgument, "i32");
}

#[test]
fn only_a_used_override_without_a_default_is_required() {
    let module = Module::scan(OVERRIDES).unwrap();
    assert!(module.needs_constants("main") && !module.needs_constants("plain") && !module.needs_constants("none"));
    assert_refused(module.reflect("main", &Overrides::new()), Code::InvalidArgument, "\"side\" has no default");
    assert!(module.reflect("plain", &[("depth".into(), GivenOverride(Ok(Override::Number(2.0))))].into()).is_ok());
}

#[test]
fn a_constant_must_fit_its_override() {
    for (name, value) in [
        ("depth", Value::Number(-1.0)),
        ("depth", 1.5.into()),
        ("depth", 4294967296.0.into()),
        ("depth", "2".into()),
        ("elsewhere", 2147483648.0.into()),
        ("scale", 1e39.into()),
        ("scale", f64::NAN.into()),
        ("scale", true.into()),
        ("wide", 2.0.into()),
    ] {
        let result = with_constants(&[("side", 4u32.into()), (name, value)]);
        assert_refused(result, Code::InvalidArgument, &format!("constant \"{name}\": expected"));
    }
    assert_refused(with_constants(&[("side", 0u32.into())]), Code::Compile, "workgroup size must be from 1");
}

#[test]
fn an_unknown_name_is_answered_with_those_there_are() {
    assert_refused(with_constants(&[("tile", 1u32.into())]), Code::InvalidArgument, "\"tile\"; it has side, depth");
    let result = Module::scan(OVERRIDES).unwrap().reflect("mian", &Overrides::new());
    assert_refused(result, Code::InvalidArgument, "\"mian\"; it has main, plain");
}

#[test]
fn each_kind_of_resource_is_recognised() {
    macro_rules! check {
        ($($declaration:literal => $pattern:pat $(if $guard:expr)?,)*) => {
            $(assert!(matches!(resource($declaration).unwrap(), $pattern $(if $guard)?), $declaration);)*
        };
    }
    use {Dimension::*, Resource::*};
    check! {
        "var<uniform> x: f32" => Buffer { access: Access::Uniform, .. },
        "var<storage> x: f32" => Buffer { access: Access::Read, .. },
        "var<storage, read,> x: f32" => Buffer { access: Access::Read, .. },
        "var<storage, read_write> x: f32" => Buffer { access: Access::ReadWrite, .. },
        "var x: S; alias S = sampler" => Sampler { comparison: false },
        "var x: sampler_comparison" => Sampler { comparison: true },
        "var x: texture_1d<i32>" => Texture { dimension: D1, sample: SampleType::Sint, multisampled: false },
        "var x: texture_2d_array<u32>" => Texture { dimension: D2Array, sample: SampleType::Uint, .. },
        "var x: texture_cube<F>; alias F = f32" => Texture { dimension: Cube, sample: SampleType::Float, .. },
        "var x: texture_depth_cube_array" => Texture { dimension: CubeArray, sample: SampleType::Depth, .. },
        "var x: texture_multisampled_2d<f32>" => Texture { dimension: D2, multisampled: true, .. },
        "var x: texture_depth_multisampled_2d" => Texture { sample: SampleType::Depth, multisampled: true, .. },
        "var x: texture_storage_2d<r32uint, read_write>" => StorageTexture { readable: true, writable: true, .. },
        "var x: texture_storage_3d<rgba8unorm, write>" =>
            StorageTexture { dimension: D3, format, readable: false, writable: true } if &*format == "rgba8unorm",
    }
}

#[test]
fn resources_that_cannot_be_bound_are_unsupported() {
    for (declaration, words) in [
        ("var<push_constant> x: u32", "push_constant"),
        ("var x: binding_array<texture_2d<f32>, 4>", "binding_array"),
        ("var x: texel_buffer<r32uint, read>", "texel_buffer"),
    ] {
        assert_refused(resource(declaration), Code::Unsupported, words);
    }
}

#[test]
fn a_bad_declaration_that_is_needed_is_a_compile_error() {
    for (declaration, words) in [
        ("var x: array<f32>", "needs an address space"),
        ("var<storge> x: f32", "expected an address space"),
        ("var<storage, write> x: f32", "`read` or `read_write`"),
        ("var<storage> x: array<S>; struct S { on: bool }", "holds a bool"),
        ("var<uniform> x: array<vec4f>", "runtime-sized"),
        ("var<uniform> x: buffer", "needs a size"),
        ("var<storage> x: array<array<f32>, 2>", "fixed size"),
        ("var<storage> x: array<f32, 0>", "length must be from 1"),
        ("var<storage> x: vec3", "template arguments"),
        ("var<storage> x: atomic<f32>", "i32 or u32"),
        ("var<storage> x: sampler", "a data type"),
        ("var<storage> x: S; struct S { a: array<u32>, b: u32 }", "last member"),
        ("var<storage> x: S; struct S { a: u32, a: u32 }", "declared twice"),
        ("var<storage> x: S; struct S { @align(3) a: u32 }", "power of two"),
        ("var<storage> x: S; struct S { @size(2) a: u32 }", "takes 4 bytes"),
    ] {
        assert_refused(resource(declaration), Code::Compile, words);
    }
    let misspelt = assert_refused(try_layout("struct S {\n  a: flaot }", "S"), Code::Compile, "`flaot`");
    assert_eq!(position(&misspelt), (2, 6));
    assert_refused(reflect_body("var<storage> x: u32;", "_ = x;"), Code::Compile, "needs @group and @binding");
    assert_refused(reflect("@compute fn main() {}"), Code::Compile, "needs @workgroup_size");
}

#[test]
fn two_bindings_may_have_one_slot_unless_both_are_used() {
    let declarations = "@group(1) @binding(2) var<uniform> a: u32; @group(1) @binding(2) var<uniform> b: f32;";
    assert_eq!(binding_names(&reflect_body(declarations, "_ = b;").unwrap()), ["b"]);
    assert_refused(reflect_body(declarations, "_ = b; _ = a;"), Code::Compile, "`a` and `b`");
}

#[test]
fn untyped_workgroup_memory_is_counted() {
    assert_eq!(reflect_body("var<workgroup> b: buffer<100>;", "_ = &b;").unwrap().workgroup_memory_bytes, 112);
}
