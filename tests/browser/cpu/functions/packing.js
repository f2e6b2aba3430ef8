import { Float16Array } from "@petamoriken/float16";
import { range } from "../../../support/runtimes.js";
import { whole } from "./cases.js";
import { between } from "./inputs.js";
import { FLOATS } from "./intervals.js";

const { f32: F, f16: HALF } = FLOATS;
const WORDS = { edges: [0, 0x80808080, 0x80008000, 0x7f7f7f7f, 0x7fff8001, -1], draw: (random) => random.word() };
const PACKED = { sources: [WORDS, WORDS] };
const NEAR_BYTES = { sources: [between(-300, 300, 0, 127, 128, -128, -129, 255, 256, 2 ** 31, 2 ** 31 - 1)] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const shiftsOf = (bits) => range(32 / bits, (index) => 32 - bits * (index + 1));
const unsignedFields = (word, bits) => shiftsOf(bits).map((shift) => (word << shift) >>> (32 - bits));
const signedFields = (word, bits) => shiftsOf(bits).map((shift) => (word << shift) >> (32 - bits));
const packBytes = (values) => [values.reduce((word, value, index) => word + (value & 255) * 256 ** index, 0)];

export const halvesOf = (word) => unsignedFields(word, 16);
export const halfOfBits = (bits) => HALF.rounded(new Float16Array(Uint16Array.of(bits).buffer)[0]);

/** The kernel takes a packed word apart again with shifts, as each field may round either way. */
function normalized(bits, isSigned) {
  const count = 32 / bits;
  const name = `${count}x${bits}${isSigned ? "s" : "u"}norm`;
  const [T, fieldsOf, least] = isSigned ? ["i32", signedFields, -1] : ["u32", unsignedFields, 0];
  const scale = 2 ** (isSigned ? bits - 1 : bits) - 1;
  const pack = (value) => F.over(Math.floor, F.add(0.5, F.mul(scale, clamp(value, least, 1))));
  const unpack = (field) => F.withinUlps(Math.max(field / scale, -1), 3);
  const fields = `(R(${T}(pack${name}(a))) << vec${count}u(${shiftsOf(bits)})) >> vec${count}u(${32 - bits})`;
  return [
    whole(fields, `vec${count}<f32> -> vec${count}<${T}>`, (a) => a.map(pack), {
      sources: [between(-1.2, 1.2, 0, 1, -1, 0.5, -0.5, 1e9)],
      // WGSL rounds a tie upwards. SwiftShader and lavapipe round it to the even integer.
      deviceErrs: (a) => isSigned && a.includes(-0.5),
    }),
    whole(`unpack${name}(a)`, `u32 -> vec${count}<f32>`, ([a]) => fieldsOf(a, bits).map(unpack), PACKED),
  ];
}

function bytes(letter, T, fieldsOf, low, high) {
  const V = `vec4<${T}>`;
  const clamped = (a) => packBytes(a.map((value) => clamp(value, low, high)));
  const dot = ([a], [b]) => [fieldsOf(a, 8).reduce((sum, value, index) => sum + value * fieldsOf(b, 8)[index], 0)];
  return [
    whole(`pack4x${letter}8(a)`, `${V} -> u32`, packBytes, NEAR_BYTES),
    whole(`pack4x${letter}8Clamp(a)`, `${V} -> u32`, clamped, NEAR_BYTES),
    whole(`unpack4x${letter}8(a)`, `u32 -> ${V}`, ([a]) => fieldsOf(a, 8), PACKED),
    whole(`dot4${letter}8Packed(a, b)`, `u32, u32 -> ${T}`, dot, PACKED),
  ];
}

export const PACKING = [
  [8, 16].map((bits) => [normalized(bits, true), normalized(bits, false)]),
  bytes("I", "i32", signedFields, -128, 127),
  bytes("U", "u32", unsignedFields, 0, 255),
  whole("unpack2x16float(a)", "u32 -> vec2<f32>", ([a]) => halvesOf(a).map(halfOfBits), PACKED),
  whole("unpack2x16float(pack2x16float(a))", "vec2<f32> -> vec2<f32>", (a) => a.map(HALF.rounded), {
    sources: [between(-300, 300, 0, 1e-6, 2049, 65504, -65504)],
  }),
];
