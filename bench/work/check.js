// References, in f64 on the host. Each check throws at the first wrong element.
import { elementsOf, outputShape } from "./inputs.js";
import { seededRandom } from "./random.js";

const GEMM_SAMPLES = 256;
/** Relative to the root of the sum of squared products. Peers keep f16 sums in f16. */
const GEMM_TOLERANCE = { f32: 2e-4, f16: 0.1 };
const SUM_TOLERANCE = 1e-4;

/**
 * Checks what the last timed chain left behind.
 * @param {import("./inputs.js").Work} work
 * @param {import("./inputs.js").Input[]} inputs
 * @param {{ output: ArrayLike<number>, lastInput?: ArrayLike<number>, count: number }} result
 */
export function checkResult(work, inputs, { output, lastInput, count }) {
  const [x, b] = inputs.map(({ data }) => data);
  const length = elementsOf(outputShape(work));
  if (output.length !== length) throw new Error(`wrong result: ${output.length} elements, not ${length}`);
  switch (work.op) {
    case "launch":
    case "elementwise":
      return checkEach(output, (i) => x[i] + count * b[i]);
    case "copy":
      return checkEach(output, (i) => x[i]);
    case "sum":
      return checkEach(output, (i) => sumOf(x, i * work.segment, work.segment), SUM_TOLERANCE);
    case "scan": {
      let total = 0;
      return checkEach(output, (i) => (total += x[i]), SUM_TOLERANCE);
    }
    case "sort":
      return checkSorted(x, output);
    case "sortPairs":
      return checkStableOrder(x, output);
    case "gemm":
      return checkGemm(work, lastInput ?? x, b, output);
  }
}

/** @param {ArrayLike<number>} output @param {(index: number) => number} expectedAt called in order */
export function checkEach(output, expectedAt, tolerance = 0) {
  for (let i = 0; i < output.length; i++) {
    const expected = expectedAt(i);
    expectNear(i, output[i], expected, tolerance * Math.abs(expected));
  }
}

/** @param {ArrayLike<number>} output @param {ArrayLike<number>} expected @param {number} allowed in each element */
export function checkNear(output, expected, allowed) {
  if (output.length !== expected.length)
    throw new Error(`wrong result: ${output.length} elements, not ${expected.length}`);
  for (let i = 0; i < output.length; i++) expectNear(i, output[i], expected[i], allowed);
}

function expectNear(index, actual, expected, allowed) {
  if (!(Math.abs(actual - expected) <= allowed)) {
    throw new Error(`wrong result: element ${index} is ${actual}, not ${expected}`);
  }
}

function sumOf(values, start, length) {
  let total = 0;
  for (let i = start; i < start + length; i++) total += values[i];
  return total;
}

function checkSorted(keys, output) {
  for (let i = 1; i < output.length; i++) {
    if (!(output[i - 1] <= output[i])) throw new Error(`wrong result: element ${i} is out of order`);
  }
  if (orderlessHash(keys) !== orderlessHash(output)) throw new Error("wrong result: the keys have changed");
}

/** Takes a small part of the time that sorting a reference would. @param {Float32Array} keys */
function orderlessHash(keys) {
  const bits = new Int32Array(keys.buffer, keys.byteOffset, keys.length);
  let hash = 0;
  for (let i = 0; i < bits.length; i++) {
    const mixed = Math.imul(bits[i] ^ (bits[i] >>> 15), 0x2c1b3c6d);
    hash = (hash + (mixed ^ (mixed >>> 13))) | 0;
  }
  return hash;
}

/** (key, index) must rise strictly, which also shows that no index repeats. */
function checkStableOrder(keys, indices) {
  for (let i = 1; i < indices.length; i++) {
    const before = keys[indices[i - 1]];
    const after = keys[indices[i]];
    if (!(before < after || (before === after && indices[i - 1] < indices[i]))) {
      throw new Error(`wrong result: pair ${i} is out of order`);
    }
  }
}

/** Both corners and random elements. In a chain, `a` is what the last product was given. */
function checkGemm({ gemm: { m, n, k, transposeA, transposeB }, dtype = "f32" }, a, b, output) {
  const random = seededRandom(3);
  const samples = Array.from({ length: GEMM_SAMPLES }, () => Math.floor(random() * output.length));
  for (const index of [0, output.length - 1, ...samples]) {
    const [matrix, row, column] = [Math.floor(index / (m * n)), Math.floor(index / n) % m, index % n];
    let sum = 0;
    let squares = 0;
    for (let p = 0; p < k; p++) {
      const product =
        a[matrix * m * k + (transposeA ? p * m + row : row * k + p)] *
        b[matrix * k * n + (transposeB ? column * k + p : p * n + column)];
      sum += product;
      squares += product * product;
    }
    if (!(squares > 0 && squares < Infinity)) throw new Error("wrong result: the chain became zero or not finite");
    expectNear(index, output[index], sum, GEMM_TOLERANCE[dtype] * Math.sqrt(squares));
  }
}
