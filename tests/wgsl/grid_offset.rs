//! The rewriting that lets a kernel run as one part of a larger grid.

use crate::*;
use sluice::wgsl::GridOffsetVariant;

/// The variant of the first entry point, once naga has accepted it and it reflects as the original plus a uniform.
fn variant(text: &str) -> GridOffsetVariant {
    let module = Module::scan(text).unwrap();
    let entry = module.reflect(module.entry_points()[0], &Overrides::new()).unwrap();
    let variant = module.with_grid_offset(&entry);
    naga_validate(&variant.text);
    let mut wrapper = Module::scan(&variant.text).unwrap().reflect(&variant.entry_point, &Overrides::new()).unwrap();
    let grid = wrapper.bindings.iter().position(|found| (found.group, found.binding) == (0, variant.binding));
    let grid = wrapper.bindings.remove(grid.unwrap());
    assert!(matches!(grid.resource, Resource::Buffer { layout, .. } if layout.min_bytes() == 32));
    assert_eq!((wrapper.workgroup_size, wrapper.bindings.len()), (entry.workgroup_size, entry.bindings.len()));
    variant
}

#[test]
fn the_variant_takes_a_binding_that_the_module_leaves_free() {
    assert_eq!(variant(SAMPLE).binding, 3);
    assert_eq!(variant("@compute @workgroup_size(1) fn main() {} // no line break").binding, 0);
}

#[test]
fn the_users_text_keeps_its_lines_and_columns() {
    let text = "@compute @workgroup_size(/* 😀é */ 1, // x\r\n 2) fn main(@builtin(workgroup_id) id: vec3u) {}";
    let rewritten = variant(text).text;
    for (old, new) in text.encode_utf16().zip(rewritten.encode_utf16()) {
        assert!(old == new || (new == 32 && old > 32), "{rewritten}");
    }
    assert!(rewritten.contains(" fn main(                       id: vec3u) {}"));
}

#[test]
fn every_built_in_reaches_parameters_and_struct_members() {
    variant(
        "struct A { @builtin(num_workgroups) n: vec3<u32>, @builtin(local_invocation_id) l: V }
         struct B { @builtin(workgroup_id) w: V }
         alias V = vec3u;
         @diagnostic(off, derivative_uniformity) @compute @workgroup_size(2, 3, 4)
         fn main(a: A, @builtin(global_invocation_id) g: V, b: B, @builtin(local_invocation_index) i: u32) {}
         @compute @workgroup_size(1) fn other(a: A) {}",
    );
}

#[test]
fn the_wrapper_avoids_the_modules_names() {
    let plain = "@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) {}";
    let first = variant(plain).text;
    let mut taken: Vec<_> =
        first.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.contains("_aa")).collect();
    taken.sort_unstable();
    taken.dedup();
    assert!(taken.len() > 5);
    variant(&taken.iter().fold(plain.into(), |text: String, name| format!("{text} const {name} = 1;")));
}

#[test]
fn a_module_may_redeclare_the_names_that_the_wrapper_needs() {
    let text = "alias vec3u = vec3<i32>; override uniform = 1;
        @compute @workgroup_size(uniform) fn main(@builtin(workgroup_id) id: vec3<u32>) { _ = vec3u(-1); }";
    variant(text);
    let module = Module::scan(text).unwrap();
    let variant = module.with_grid_offset(
        &module.reflect("main", &[("uniform".into(), GivenOverride(Ok(Override::Number(8.0))))].into()).unwrap(),
    );
    let (key, value) = &variant.pipeline_constants[0];
    let wrapper = Module::scan(&variant.text)
        .unwrap()
        .reflect(&variant.entry_point, &[(key.clone(), GivenOverride(Ok(Override::Number(*value))))].into());
    assert_eq!(wrapper.unwrap().workgroup_size, [8, 1, 1]);
}

#[test]
fn a_built_in_without_a_name_cannot_unbalance_the_wrapper() {
    let module = Module::scan("@compute @workgroup_size(1) fn main(@builtin() i: u32) {}").unwrap();
    Module::scan(&module.with_grid_offset(&module.reflect("main", &Overrides::new()).unwrap()).text).unwrap();
}
