// Integers must be equal. Floats may differ as far as two correct implementations of WGSL do.
import { Float16Array } from "@petamoriken/float16";

const ARRAYS = { f32: Float32Array, f16: Float16Array, i32: Int32Array, u32: Uint32Array };

/**
 * A device may fuse and reorder arithmetic, and division, `exp` and `pow` may be off by some units in the last place.
 * With sums of up to a few hundred terms, 256 such units cover that for f32. A device may also keep f16 values in f32
 * between operations, and 16 units cover the short f16 sums here.
 */
const ROUNDING = { f32: 256 * 2 ** -23, f16: 16 * 2 ** -10 };
/** WGSL lets `sin` and `cos` be off by 2^-11, and `atan` by 4096 units. Shaders combine a few such results. */
const TRIGONOMETRY = 4 * 2 ** -11;
const CALLS_TRIGONOMETRY = /\b(a?(sin|cos|tan)|atan2)\s*\(/;

/** @param {import("./replay.js").Output} output @param {string} code @returns {string | undefined} */
export function describeDifference({ name, dtype, before, after, actual }, code) {
  const [initial, expected, found] = [before, after, actual].map((bytes) => [
    ...new ARRAYS[dtype](bytes.slice().buffer),
  ]);
  if (found.length !== expected.length) return `${name} has ${found.length} elements, not ${expected.length}`;

  const isWritten = (i) => !Object.is(initial[i], expected[i]);
  const tolerance = toleranceFor(dtype, code);
  // A sum that cancels keeps the error of its terms, so a small result is measured against its neighbours.
  const typical = medianMagnitude(expected.filter((_, i) => isWritten(i)));
  const agrees = (i) =>
    Object.is(found[i], expected[i]) ||
    (Number.isFinite(expected[i]) &&
      Math.abs(found[i] - expected[i]) <= tolerance * Math.max(Math.abs(expected[i]), typical));

  const wrong = [...expected.keys()].filter((i) => !agrees(i));
  if (wrong.length === 0) return undefined;
  const samples = wrong.slice(0, 4).map((i) => `[${i}] is ${found[i]}, not ${expected[i]} (it was ${initial[i]})`);
  return `${wrong.length} of ${expected.length} ${dtype} in ${name} differ from the device's: ${samples.join("; ")}`;
}

function toleranceFor(dtype, code) {
  if (!(dtype in ROUNDING)) return 0;
  return Math.max(ROUNDING[dtype], CALLS_TRIGONOMETRY.test(code) ? TRIGONOMETRY : 0);
}

function medianMagnitude(values) {
  const magnitudes = values.map(Math.abs).filter((value) => value > 0 && value < Infinity);
  return magnitudes.sort((a, b) => a - b)[magnitudes.length >> 1] ?? 0;
}
