import { randomArray, randomBytes } from "./random.js";

/**
 * One row of a table, as plain data. The operation's first input is `x`; its second, if any, is `b`.
 * @typedef {object} Work
 * @property {string} label
 * @property {Op} op
 * @property {number} [length] numbers in `x`, for all but gemm; random: in the result
 * @property {keyof typeof ARRAY_TYPES} [dtype] instead of f32
 * @property {number} [segment] sum, sort and topK: each run of this length is taken apart
 * @property {number} [leading] sort: a count on the GPU says that only this many elements take part
 * @property {number} [k] topK
 * @property {number} [bins] histogram: they divide the range from 0 to 1
 * @property {boolean} [allEqual] histogram: every value falls into one bin
 * @property {number[]} [shape] transpose: of the matrix; fft: of one complex signal
 * @property {boolean} [withNumber] launch: the kernel also takes a plain number
 * @property {Gemm} [gemm]
 * @property {(keyof typeof ARRAY_TYPES)[]} [inputDtypes] gemm: those of `x` and `b`, where they are not the result's
 * @property {{ bits: 4 | 8, blockSize: number }} [quantized] gemm: `b` has packed weights, and a third input their scales
 * @property {boolean} [withGelu] gemm: a third input is added to each row, and GELU is applied to the sum
 * @property {boolean} [repeats] gemm: it is not chained, even where its shape would allow that
 *
 * @typedef {"launch" | "copy" | "elementwise" | "sum" | "scan" | "sort" | "sortPairs" | "argsort" | "topK" | "compact"
 *   | "histogram" | "random" | "transpose" | "fft" | "gemm"} Op
 * @typedef {{ m: number, n: number, k: number, batch?: number, transposeA?: boolean, transposeB?: boolean }} Gemm
 * @typedef {{ data: ArrayBufferView & ArrayLike<number>, shape: number[] }} Input
 */

/** Peers reduce a long segment far faster in two steps, so its shape gets an axis of this length. */
const FIRST_STEP = 1024;
/** A compaction keeps the u32 values from this one up, which are half of them. */
export const LOWEST_KEPT = 2 ** 31;

const signed = (unit) => 2 * unit - 1;

const ARRAY_TYPES = {
  f32: Float32Array,
  f16: globalThis.Float16Array,
  u32: Uint32Array,
  i32: Int32Array,
  i16: Int16Array,
  i8: Int8Array,
  u8: Uint8Array,
};

/** @param {Work} work */
export const arrayTypeOf = ({ dtype = "f32" }) => ARRAY_TYPES[dtype];

/** The size of `x`. @param {Work} work */
export const bytesOf = (work) => work.length * (work.dtype === "f16" ? 2 : arrayTypeOf(work).BYTES_PER_ELEMENT);

/** Whether each output is the next operation's `x`. Otherwise the operation repeats on the same `x`. */
export function isChained(/** @type {Work} */ { op, gemm, dtype, repeats }) {
  // A long chain of small products drifts out of range, so batches repeat instead.
  if (op === "gemm") return gemm.n === gemm.k && !gemm.transposeA && !gemm.batch && !repeats;
  // A chain of additions would leave the range in which a narrow dtype is exact.
  if (op === "elementwise") return !dtype;
  return op === "launch" || op === "copy";
}

/** @param {Work} work */
export function outputShape({ op, length, segment, leading, k, bins, shape, gemm }) {
  switch (op) {
    case "gemm":
      return batched(gemm, [gemm.m, gemm.n]);
    case "sum":
      return [length / segment];
    case "topK":
      return [length / segment, k];
    case "histogram":
      return [bins];
    case "transpose":
      return shape.toReversed();
    case "fft":
      return [length / 2 / elementsOf(shape), ...shape, 2];
    default:
      return segment ? [length / segment, segment] : [leading ?? length];
  }
}

/** @param {number[]} shape */
export const elementsOf = (shape) => shape.reduce((product, extent) => product * extent, 1);

/** @param {Work} work @returns {Input[]} */
export function makeInputs(work) {
  const { op, length, segment } = work;
  const input = (shape, seed, value) => ({
    shape,
    data: randomArray(elementsOf(shape), seed, value, arrayTypeOf(work)),
  });
  const anyWord = (unit) => unit * 2 ** 32;
  // Small integers add exactly, so the end of a long chain can be checked exactly.
  const upTo = (most) => (unit) => Math.ceil(unit * most);

  switch (op) {
    case "launch":
    case "elementwise":
      return [input([length], 1, upTo(1000)), input([length], 2, upTo(7))];
    case "sum": {
      const axes = segment > 4 * FIRST_STEP ? [segment / FIRST_STEP, FIRST_STEP] : [segment];
      return [input([length / segment, ...axes], 1, (unit) => unit)];
    }
    case "scan":
      // three.js adds groups of four integers as floats, which is exact only while they are small.
      return [input([length], 1, work.dtype === "u32" ? upTo(255) : (unit) => unit)];
    case "histogram": {
      // The middle of one of 2¹⁶ steps is never on a bin's edge, where libraries may round differently.
      const offEdges = (unit) => (Math.floor(unit * 2 ** 16) + 0.5) / 2 ** 16;
      return [input([length], 1, (unit) => offEdges(work.allEqual ? 0.3 : unit))];
    }
    case "random":
      return [];
    case "transpose":
      return [input(work.shape, 1, signed)];
    case "fft":
      return [input(outputShape(work), 1, signed)];
    case "gemm":
      return gemmInputs(work);
    default:
      return [input(segment ? [length / segment, segment] : [length], 1, work.dtype === "u32" ? anyWord : signed)];
  }
}

/** @param {Work} work @returns {Input[]} */
function gemmInputs({ gemm, dtype = "f32", inputDtypes: [aDtype, bDtype] = [dtype, dtype], quantized, withGelu }) {
  const { m, n, k, transposeA, transposeB } = gemm;
  // A variance of 1/k keeps the values of a chain near 1.
  const scaled = (unit) => signed(unit) * Math.sqrt(3 / k);
  const a = factor(aDtype, batched(gemm, transposeA ? [k, m] : [m, k]), 1, signed);
  if (quantized) {
    const { bits, blockSize } = quantized;
    const blocks = Math.ceil(k / blockSize);
    const scale = (unit) => (0.5 + unit) / 2 ** bits;
    return [a, factor("u8", [n, blocks, (blockSize * bits) / 8], 2), factor("f32", [n, blocks], 3, scale)];
  }
  const b = factor(bDtype, batched(gemm, transposeB ? [n, k] : [k, n]), 2, scaled);
  return withGelu ? [a, b, factor("f32", [n], 3, signed)] : [a, b];
}

/** Elements of 8 bits take all of their range. @returns {Input} */
function factor(dtype, shape, seed, value) {
  const [ArrayType, length] = [ARRAY_TYPES[dtype], elementsOf(shape)];
  const data =
    ArrayType.BYTES_PER_ELEMENT === 1
      ? new ArrayType(randomBytes(length, seed).buffer, 0, length)
      : randomArray(length, seed, value, ArrayType);
  return { shape, data };
}

/** The values that go with the keys in a sort of pairs. @param {number} length */
export const indicesUpTo = (length) => new Uint32Array(length).map((_, index) => index);

/** @param {Gemm} gemm @param {number[]} shape */
const batched = ({ batch }, shape) => (batch ? [batch, ...shape] : shape);
