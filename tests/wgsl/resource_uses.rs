//! Which textures go with which samplers, and which types a buffer is viewed as.

use crate::*;
use sluice::wgsl::ResourceUse;

const HANDLES: &str = "
    @group(0) @binding(0) var a: texture_2d<f32>;
    @group(0) @binding(1) var b: texture_2d<f32>;
    @group(0) @binding(2) var s: sampler;
    @group(0) @binding(3) var z: sampler;
    const RED = 0;
    fn pick(t: texture_2d<f32>, u: sampler) -> vec4f { return textureSampleLevel(t, u, vec2f(), 0); }
    fn swapped(a: sampler, s: texture_2d<f32>) -> vec4f { return pick(s, a); }
    fn with_z(t: texture_2d<f32>) -> vec4f { return swapped(z, t); }
    fn fetch(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2u(), 0); }";

/// A pair as "texture+sampler", or with "?" if it is uncertain, and a load as the texture's name.
fn uses(declarations: &str, body: &str) -> Vec<String> {
    let entry = reflect_body(&format!("{HANDLES} {declarations}"), body).unwrap();
    let name = |place: usize| &entry.bindings[place].name;
    let describe = |found: &ResourceUse| match *found {
        ResourceUse::Sample { texture, sampler, is_certain } => {
            format!("{}{}{}", name(texture), if is_certain { '+' } else { '?' }, name(sampler))
        }
        ResourceUse::Load { texture } | ResourceUse::View { buffer: texture, .. } => name(texture).to_string(),
    };
    entry.uses.iter().map(describe).collect()
}

#[test]
fn pairs_are_those_that_naga_finds() {
    for body in [
        "_ = textureSampleLevel(a, s, vec2f(), 0); _ = textureDimensions(b);",
        "_ = textureGather(RED, b, z, vec2f()); _ = textureGather(1, a, s, vec2f());",
        "_ = pick(a, s) + pick(b, s);",
        "_ = with_z(a) + with_z(b);",
        "_ = textureSampleLevel(a, s, pick(b, z).xy, 0);",
        "{ let a = 1; _ = a; } _ = pick(a, z);",
    ] {
        let (module, info) = naga_validate(&format!("{HANDLES} @compute @workgroup_size(1) fn main() {{ {body} }}"));
        let name =
            |variable: naga::Handle<naga::GlobalVariable>| module.global_variables[variable].name.clone().unwrap();
        let pairs = info.get_entry_point(0).sampling_set.iter();
        let mut expected: Vec<_> = pairs.map(|pair| format!("{}+{}", name(pair.image), name(pair.sampler))).collect();
        expected.sort();
        assert_eq!(uses("", body), expected, "{body}");
    }
}

#[test]
fn a_let_stands_for_its_texture_or_sampler_within_its_block() {
    assert_eq!(uses("", "let t: texture_2d<f32> = (b); let u = s; let v = u; _ = pick(t, (v));"), ["b+s"]);
    assert_eq!(uses("", "{ let a = b; let s = s; _ = pick(a, s); } _ = fetch(a);"), ["b+s", "a"]);
}

#[test]
fn a_function_with_several_textures_and_samplers_may_pair_any_of_them() {
    assert_eq!(uses("", "_ = pick(a, s) + pick(b, z);"), ["a?s", "a?z", "b?s", "b?z"]);
}

#[test]
fn a_load_pairs_with_no_sampler() {
    assert_eq!(uses("", "_ = pick(a, s) + fetch(b);"), ["a+s", "b"]);
}

#[test]
fn a_function_that_hides_a_built_in_is_not_taken_for_it() {
    assert!(uses("fn textureGather(t: texture_2d<f32>, u: sampler) {}", "textureGather(a, s);").is_empty());
}

#[test]
fn calls_that_fan_out_are_each_read_once() {
    let link = |n: u32| format!("fn g{n}(t: texture_2d<f32>) {{ g{0}(t); g{0}(t); }}", n - 1);
    let chain: String = (1..=5000).map(link).collect();
    assert_eq!(uses(&format!("fn g0(t: texture_2d<f32>) {{ _ = with_z(t); }} {chain}"), "g5000(b);"), ["b+z"]);
}

#[test]
fn a_buffer_must_hold_its_size_or_else_each_type_that_it_is_viewed_as() {
    let least = |ty: &str, body: &str| {
        let declarations = format!(
            "@group(0) @binding(0) var<storage> raw: {ty}; const N = 100;
            fn matrix(p: ptr<storage, buffer>) {{ _ = *bufferView<mat2x4f>(p, 0); }}"
        );
        let Resource::Buffer { layout, .. } = &reflect_body(&declarations, body).unwrap().bindings[0].resource else {
            panic!("not a buffer")
        };
        assert_eq!(layout.dtype(), None);
        (layout.min_bytes(), layout.exact_min_bytes())
    };
    assert_eq!(least("buffer<64>", "matrix(&raw);"), (64, Some(64)));
    assert_eq!(least("buffer", "_ = bufferLength(&raw);"), (4, None));
    assert_eq!(least("buffer", "_ = bufferView<array<vec4u>>(&raw, 0);"), (16, None));
    assert_eq!(least("buffer", "let p = &raw; matrix(p); _ = bufferView<u32>(p, 0);"), (32, None));
    assert_eq!(least("buffer", "const N = 1; _ = bufferView<array<u32, N>>(&raw, 0);"), (4, None));
}
