//! Plain values to bytes and back, and the errors for those that do not fit.

use crate::*;
use sluice::data::{DType, HostArray};

const SCENE: &str = "struct Light { color: vec3f, kind: u32 } struct Scene { count: i32, lights: array<Light> }";

fn numbers(numbers: &[f64]) -> Value {
    Value::Numbers(numbers.into())
}

fn light(color: &[f64]) -> Value {
    Value::record([("kind", true.into()), ("color", numbers(color))])
}

fn scene(lights: Vec<Value>) -> Value {
    Value::record([("count", (-1.0).into()), ("lights", lights.into())])
}

#[track_caller]
fn assert_invalid(layout: &Layout, value: &Value, words: &str) {
    assert_refused(pack(layout, value), Code::InvalidArgument, words);
}

#[test]
fn packing_appends_and_a_failure_leaves_the_output_as_it_was() {
    let (layout, mut out) = (layout("", "vec2u"), vec![9]);
    layout.pack(&numbers(&[1.0, 2.0]), &mut out).unwrap();
    layout.pack(&numbers(&[3.0, -4.0]), &mut out).unwrap_err();
    assert_eq!(out, [9, 1, 0, 0, 0, 2, 0, 0, 0]);
}

#[test]
fn a_number_must_fit_its_scalar() {
    for (ty, fitting, unfitting) in [
        ("u32", [0.0, -0.0, 4294967295.0], [-1.0, 4294967296.0, 0.5]),
        ("i32", [-2147483648.0, 2147483647.0, 0.0], [2147483648.0, f64::NAN, f64::INFINITY]),
        ("f32", [f32::MAX.into(), f64::NAN, f64::INFINITY], [3.5e38, -3.5e38, f64::MAX]),
        ("f16", [65519.0, 1e-30, f64::NEG_INFINITY], [65520.0, -65520.0, 1e10]),
    ] {
        let layout = layout("", ty);
        fitting.into_iter().for_each(|number| drop(pack(&layout, &number.into()).unwrap()));
        unfitting.into_iter().for_each(|number| assert_invalid(&layout, &number.into(), &format!("fits in {ty}")));
    }
    assert_invalid(&layout("", "f32"), &true.into(), "expected a number, got true");
    assert_invalid(&layout("", "u32"), &"1".into(), "expected a number, got the string");
}

#[test]
fn matrices_and_arrays_of_vectors_come_flat_or_by_column() {
    let flat = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let expected = DType::F32.encode_all(&[1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
    let typed = Value::Array(HostArray { dtype: DType::U16, bytes: DType::U16.encode_all(&flat).into() });
    let by_column = Value::List(flat.chunks(3).map(numbers).collect());
    for value in [numbers(&flat), Value::List(flat.map(Value::Number).into()), typed, by_column] {
        for ty in ["mat2x3f", "array<vec3f, 2>", "array<vec3f>"] {
            assert_eq!(pack(&layout("", ty), &value).unwrap(), expected, "{ty}");
        }
    }
    assert_eq!(pack(&layout("", "array<mat2x3f>"), &numbers(&flat)).unwrap(), expected);
}

#[test]
fn a_wrong_count_says_what_would_do() {
    assert_invalid(&layout("", "vec3f"), &1.0.into(), "expected 3 numbers, got 1");
    assert_invalid(&layout("", "mat2x3f"), &numbers(&[0.0; 8]), "2 arrays of 3 numbers, or 6 numbers");
    assert_invalid(&layout("", "array<vec4f>"), &numbers(&[0.0; 5]), "a multiple of 4");
    assert_invalid(&layout("", "array<f32>"), &numbers(&[]), "at least one");
    assert_invalid(&layout(SCENE, "Scene"), &scene(vec![]), "lights: expected an array of at least one element");
}

#[test]
fn an_error_gives_the_path_to_the_value() {
    let layout = layout(SCENE, "Scene");
    let with_last = |last| scene(vec![light(&[0.0; 3]), light(&[0.0; 3]), last]);
    let message = "lights[2].color: expected 3 numbers, got an array of 2 numbers";
    assert_eq!(pack(&layout, &with_last(light(&[0.0; 2]))).unwrap_err().message(), message);
    assert_invalid(&layout, &with_last(light(&[0.0, 1e99, 0.0])), "lights[2].color[1]: expected");
    assert_invalid(&layout, &with_last(Value::record([("kind", 1.0.into())])), "lights[2]: the member \"color\"");
    assert_invalid(&layout, &with_last(Value::record([("colour", 1.0.into())])), "\"colour\"; expected color, kind");
    assert_invalid(&layout, &with_last(Value::Nothing), "lights[2]: expected an object");
}

#[test]
fn unpacking_takes_whole_elements_and_refuses_too_few_bytes() {
    let layout = layout(SCENE, "Scene");
    let bytes = pack(&layout, &scene(vec![light(&[1.0, 2.0, 3.0]); 3])).unwrap();
    let scene = layout.unpack(&bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(scene.get("count").number().unwrap(), -1.0);
    assert_eq!(scene.get("lights").list().unwrap().len(), 2);
    assert_refused(layout.unpack(&bytes[..31]), Code::InvalidArgument, "at least 32 bytes, got 31");
}

#[test]
fn a_huge_type_takes_no_memory() {
    assert_invalid(&layout("", "array<array<f32, 1 << 30>, 1 << 20>"), &numbers(&[1.0]), "got an array of 1");
    let padded = layout("struct S { @size(0x7ffffffc) x: f32 }", "array<S>");
    assert_refused(pack(&padded, &vec![Value::record([("x", 1.0.into())]); 9].into()), Code::Limit, "packed size");
    assert_invalid(&padded, &vec![Value::record([("y", 1.0.into())])].into(), "unknown member");
}

#[test]
fn unpacking_into_too_many_values_is_refused() {
    let deep = layout("", &format!("array<{}f32{}>", "array<".repeat(100), ", 1>".repeat(100)));
    assert_refused(deep.unpack(&vec![0; 2 << 20]), Code::Limit, "values to unpack");
}
