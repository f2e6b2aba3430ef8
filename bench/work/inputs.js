import { randomArray } from "./random.js";

/**
 * One row of a table, as plain data. The operation's first input is `x`; its second, if any, is `b`.
 * @typedef {object} Work
 * @property {string} label
 * @property {"launch" | "copy" | "elementwise" | "sum" | "scan" | "sort" | "sortPairs" | "gemm"} op
 * @property {number} [length] elements of `x`, for all but gemm
 * @property {number} [segment] sum: elements per result
 * @property {boolean} [withNumber] launch: the kernel also takes a plain number
 * @property {Gemm} [gemm]
 * @property {"f16"} [dtype] gemm: instead of f32
 *
 * @typedef {{ m: number, n: number, k: number, batch?: number, transposeA?: boolean, transposeB?: boolean }} Gemm
 * @typedef {{ data: Float32Array | Float16Array, shape: number[] }} Input
 */

/** Peers reduce a long segment far faster in two steps, so its shape gets an axis of this length. */
const FIRST_STEP = 1024;

/** Whether each output is the next operation's `x`. Otherwise the operation repeats on the same `x`. */
export function isChained(/** @type {Work} */ { op, gemm }) {
  // A long chain of small products drifts out of range, so batches repeat instead.
  if (op === "gemm") return gemm.n === gemm.k && !gemm.transposeA && !gemm.batch;
  return op === "launch" || op === "copy" || op === "elementwise";
}

/** @param {Work} work */
export function outputShape({ op, length, segment, gemm }) {
  if (op === "gemm") return batched(gemm, [gemm.m, gemm.n]);
  return [op === "sum" ? length / segment : length];
}

/** @param {number[]} shape */
export const elementsOf = (shape) => shape.reduce((product, extent) => product * extent, 1);

/** @param {Work} work @returns {Input[]} */
export function makeInputs(work) {
  const { op, length, segment } = work;
  const input = (shape, seed, value) => ({
    shape,
    data: randomArray(elementsOf(shape), seed, value, work.dtype === "f16" ? Float16Array : Float32Array),
  });
  const signed = (unit) => 2 * unit - 1;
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
      return [input([length], 1, (unit) => unit)];
    case "gemm": {
      const { m, n, k, transposeA, transposeB } = work.gemm;
      // A variance of 1/k keeps the values of a chain near 1.
      const scaled = (unit) => signed(unit) * Math.sqrt(3 / k);
      return [
        input(batched(work.gemm, transposeA ? [k, m] : [m, k]), 1, signed),
        input(batched(work.gemm, transposeB ? [n, k] : [k, n]), 2, scaled),
      ];
    }
    default:
      return [input([length], 1, signed)];
  }
}

/** @param {Gemm} gemm @param {number[]} shape */
const batched = ({ batch }, shape) => (batch ? [batch, ...shape] : shape);
