// How each of WGSL's scalars travels through a buffer of u32. An f16 travels as the f32 of the same value.
import { f16round } from "@petamoriken/float16";

const float = new Float32Array(1);
const word = new Uint32Array(float.buffer);

export const bitsOfFloat = (value) => ((float[0] = value), word[0]);
export const floatOfBits = (bits) => ((word[0] = bits), float[0]);

/** `narrow` gives the nearest value of the type. `load` and `store` write WGSL that converts from and to a word. */
export const SCALARS = {
  u32: { narrow: (x) => x >>> 0, toWord: (x) => x, ofWord: (x) => x, load: (x) => x, store: (x) => x },
  i32: {
    narrow: (x) => x | 0,
    toWord: (x) => x >>> 0,
    ofWord: (x) => x | 0,
    load: (x) => `bitcast<i32>(${x})`,
    store: (x) => `bitcast<u32>(${x})`,
  },
  bool: { narrow: Number, toWord: Number, ofWord: Number, load: (x) => `(${x} != 0)`, store: (x) => `u32(${x})` },
  f32: {
    narrow: Math.fround,
    toWord: bitsOfFloat,
    ofWord: floatOfBits,
    load: (x) => `bitcast<f32>(${x})`,
    store: (x) => `bitcast<u32>(${x})`,
  },
  f16: {
    narrow: f16round,
    toWord: bitsOfFloat,
    ofWord: floatOfBits,
    load: (x) => `f16(bitcast<f32>(${x}))`,
    store: (x) => `bitcast<u32>(f32(${x}))`,
  },
};

export const vectorOf = (scalar, width) => (width === 1 ? scalar : `vec${width}<${scalar}>`);

/** The scalar of a type such as "mat2x3<f32>", and the accessors of its components, in column order. */
export function partsOf(type) {
  const [, columns, rows, scalar = type] = /^(?:vec|mat(\d)x)(\d)<(\w+)>$/.exec(type) ?? [];
  const indices = (count) => (count ? Array.from({ length: Number(count) }, (_, index) => `[${index}]`) : [""]);
  return { scalar, paths: indices(columns).flatMap((column) => indices(rows).map((row) => column + row)) };
}
