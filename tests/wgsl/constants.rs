//! Constant expressions, as far as sizes and layouts need them.

use crate::*;

const DECLARATIONS: &str = "
    struct Tile { side: u32, shape: vec2<i32> }
    const TILE = Tile(4, vec2(2, 3));
    const TABLE: array<array<f32, 2>, 2> = array(array(1, 2), array(3, 5));
    alias Index = u32;";

fn source(expression: &str) -> String {
    format!("{DECLARATIONS} const N = {expression}; @compute @workgroup_size(N) fn main() {{}}")
}

fn evaluate(expression: &str) -> Result<u32> {
    reflect(&source(expression)).map(|entry| entry.workgroup_size[0])
}

#[test]
fn expressions_agree_with_naga() {
    for expression in [
        "1 + 2 * 3 - 8 / 4 % 3",
        "20 - 5 - 3 - -1",
        "(1 << 40) >> 38",
        "(0xffu & 0x3c) | (5u ^ 1u)",
        "~-9 + -7 / 2 + -7 % 4",
        "0xffffffffu + 3u",
        "u32(-2i) >> 28",
        "i32(7 / 2.0 * 2) + i32(-1.9)",
        "u32(0x1.8p3 + 1.5e2 + .5 + 25e-1 + 2f)",
        "u32(f32(16777217)) - 16777200",
        "u32(1 < 2) + u32(2.5 >= 3) + u32(!(1 == 2) && true) + u32(bool(3) != false)",
        "min(3u, 9) + max(1, 2) + clamp(10, 0, 4u) + u32(abs(-3) * sign(5))",
        "u32(ceil(1.2) + floor(2.8) + round(2.5) + round(3.5) + trunc(1.9) + fract(1.5) * 2)",
        "u32(sqrt(81.0) + pow(2.0, 5.0) + exp2(3.0) + log2(1024.0) + fma(2.0, 3.0, 1.0))",
        "select(1, 2, true) + select(vec2(1, 2), vec2(10, 20), vec2(false, true)).y",
        "countOneBits(0xf0u) + countLeadingZeros(1u) + countTrailingZeros(8u) + (reverseBits(1u) >> 30)",
        "firstLeadingBit(256) + firstLeadingBit(-9) + firstTrailingBit(12) + firstTrailingBit(0)",
        "vec4(vec2(1, 2), 3, 4).wzy.g + (vec3u(2) * 3)[1] + vec2<u32>(vec2(7.9, 1.0)).x",
        "dot(vec3(1, 2, 3), vec3(4, 5, 6)) + i32(all(vec2(1, 2) < vec2(2, 3))) + i32(any(vec2<bool>()))",
        "TILE.side * Index(TILE.shape.y) + Tile().side",
        "i32(TABLE[1][1] / 2 * 2) + array<i32, 3>()[2]",
        "i32(array(1, 2.0)[0] / 2 * 4)",
        "i32(mat2x2f(1, 2, 3, 4)[1].x + mat2x2(vec2(1.0, 2), vec2(3.0, 4))[0][1])",
    ] {
        let expected = naga_parse(&source(expression)).entry_points[0].workgroup_size[0];
        assert_eq!(evaluate(expression).map_err(|error| error.to_string()), Ok(expected), "{expression}");
    }
}

#[test]
fn bit_fields_casts_and_short_circuits_follow_the_specification() {
    for (expression, expected) in [
        ("extractBits(0xabcdu, 4, 8)", 0xbc),
        ("-extractBits(0xf0, 4, 4)", 1),
        ("insertBits(0xffu, 2u, 4, 4)", 0x2f),
        ("bitcast<u32>(1.0f) >> 23", 127),
        ("u32(bitcast<f32>(0x40400000u))", 3),
        ("3--1", 4),
        ("u32(2049h)", 2048),
        ("u32(length(vec2(3.0, 4.0)))", 5),
        ("select(1, 2, false && 1 / 0 > 0)", 1),
        ("select(1, 2, true || 1 / 0 > 0)", 2),
    ] {
        assert_eq!(evaluate(expression).unwrap(), expected, "{expression}");
    }
}

#[test]
fn a_value_that_is_needed_and_cannot_be_had_is_an_error() {
    for (expression, words) in [
        ("1 / 0", "division by zero"),
        ("(-9223372036854775807 - 1) / -1", "64 bits"),
        ("99999999999999999999", "does not fit"),
        ("1u << 32", "overflows"),
        ("1 << 63", "overflows"),
        ("u32(-1)", "does not fit in u32"),
        ("i32(1e999)", "does not fit"),
        ("1u + 1i", "expected u32, found i32"),
        ("1.5", "expected an integer"),
        ("12abc", "not a number"),
        ("i32(TABLE[2][0])", "out of bounds"),
        ("vec2(1, 2).z", "out of bounds"),
        ("TILE.depth", "no member `depth`"),
        ("vec3(1, 2).x", "expected 3 values"),
        ("MISSING", "`MISSING` is not a known"),
        ("minimum(1, 2)", "`minimum`"),
        ("0", "must be from 1"),
    ] {
        assert_refused(evaluate(expression), Code::Compile, words);
    }
    assert_refused(evaluate("u32(cos(0.0))"), Code::Unsupported, "`cos`");
}

#[test]
fn declarations_hide_predeclared_names() {
    let declarations = "const min = 3; alias f32 = u32; struct vec3f { x: i32 } alias vec2 = vec4<f32>;";
    assert_eq!(layout(declarations, "array<vec3f, min>").min_bytes(), 12);
    assert_eq!(layout(declarations, "array<vec2, vec2(min).w>").min_bytes(), 48);
    assert_eq!(layout(declarations, "f32").dtype(), Some(sluice::data::DType::U32));
}
