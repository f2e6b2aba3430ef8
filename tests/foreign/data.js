import { randomArray } from "../../bench/work/random.js";

let seed = 0;

/** An operation gets the same data whichever ran before it. */
export const restartData = () => void (seed = 0);

const filled = (shape, value, ArrayType) => {
  const length = shape.reduce((product, extent) => product * extent, 1);
  return randomArray(length, ++seed, value, ArrayType);
};

/** Between -1 and 1. @param {number[]} shape */
export const floats = (shape) => filled(shape, (unit) => 2 * unit - 1);

/** Between 0.5 and 2.5. @param {number[]} shape */
export const positives = (shape) => filled(shape, (unit) => 2 * unit + 0.5);

/** From 0 to `limit` - 1. @param {number[]} shape @param {number} limit */
export const integers = (shape, limit) => filled(shape, (unit) => Math.floor(unit * limit), Int32Array);

/** Floats whose sums are exact in any order. Shaders add floats atomically as integers, which are compared exactly. */
export const quarters = (shape) => filled(shape, (unit) => Math.floor(unit * 32) / 4 - 4);
