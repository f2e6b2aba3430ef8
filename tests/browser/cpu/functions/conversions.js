import { SCALARS } from "../scalars.js";
import { componentwise, whole } from "./cases.js";
import { between } from "./inputs.js";
import { ANYTHING, FLOATS } from "./intervals.js";
import { halfOfBits, halvesOf } from "./packing.js";

const TYPES = Object.keys(SCALARS);
const WORDS = ["i32", "u32", "f32"];
const LIMITS = [2 ** 31 - 128, 2 ** 31, -(2 ** 31), -(2 ** 31) - 256, 2 ** 32 - 256, 2 ** 32, 1e20, -1e20];
const SOURCES = {
  "f32 -> i32": between(-300, 300, 0, 0.99, -0.99, -1, ...LIMITS),
  "f32 -> u32": between(-3, 300, 0, 0.99, -0.99, -1, ...LIMITS),
  "f32 -> f16": between(-300, 300, 0, 1e-6, 2049, 65504, 1e5),
  "i32 -> f16": between(-5000, 5000, 0, 2049, -65504, 1e5),
  "u32 -> f16": between(0, 5000, 2049, 65504, 1e5),
};
/** A float beyond an integer type becomes the nearest integer that is also an f32. */
const RANGES = { i32: [-(2 ** 31), 2 ** 31 - 128], u32: [0, 2 ** 32 - 256] };

function converter(from, to) {
  if (to === "bool") return (a) => a !== 0;
  if (to in FLOATS) return FLOATS[to].rounded;
  if (from in FLOATS) return (a) => Math.min(Math.max(Math.trunc(a), RANGES[to][0]), RANGES[to][1]);
  return SCALARS[to].narrow;
}

function conversion(from, to) {
  const signature = `${from} -> ${to}`;
  return componentwise("R(a)", signature, converter(from, to), { sources: [SOURCES[signature]] });
}

function bitcast(from, to) {
  const reference = (a) => {
    const value = SCALARS[to].ofWord(SCALARS[from].toWord(a));
    // The sign of a zero may be ignored.
    if (from === "f32" && to !== "f32" && a === 0) return ANYTHING;
    return to === "f32" ? FLOATS.f32.rounded(value) : value;
  };
  return componentwise("bitcast<R>(a)", `${from} -> ${to}`, reference);
}

const AWAY_FROM_ZERO = { sources: [between(0.01, 9, -1.5, -65504, 65504)] };
const HALVES = { sources: [between(-300, 300, 0, 1e-6, 2049, 65504, 1e5)] };
const asHalves = (words) => words.flatMap(halvesOf).map(halfOfBits);
const roundToHalves = (values) => values.map(FLOATS.f16.rounded);

export const CONVERSIONS = [
  TYPES.map((from) => TYPES.map((to) => conversion(from, to))),
  componentwise("quantizeToF16(a)", "f32 -> f32", FLOATS.f16.rounded, HALVES),
  whole("R(a)", "mat2x3<f32> -> mat2x3<f16>", roundToHalves, HALVES),
  whole("R(a)", "mat4x2<f16> -> mat4x2<f32>", roundToHalves),
];

export const BITCASTS = WORDS.map((from) => WORDS.map((to) => bitcast(from, to)));

export const HALF_BITCASTS = [
  ["u32", "i32"].map((T) => [
    whole("bitcast<R>(a)", `${T} -> vec2<f16>`, asHalves),
    whole("bitcast<R>(a)", `vec2<${T}> -> vec4<f16>`, asHalves),
  ]),
  whole("unpack2x16float(bitcast<u32>(a))", "vec2<f16> -> vec2<f32>", (a) => a, AWAY_FROM_ZERO),
  whole("unpack2x16float(bitcast<vec2u>(a).y)", "vec4<f16> -> vec2<f32>", (a) => a.slice(2), AWAY_FROM_ZERO),
];
