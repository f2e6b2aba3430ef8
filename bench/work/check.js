// References, in f64 on the host. Each check throws at the first wrong element.
import { checkSorted, checkStableOrder, checkTopK } from "./check-order.js";
import { elementsOf, isChained, LOWEST_KEPT, outputShape } from "./inputs.js";
import { seededRandom } from "./random.js";
import { spectrumOf } from "./spectrum.js";

const GEMM_SAMPLES = 256;
/** Relative to the root of the sum of squared products. Peers keep f16 sums in f16. */
const GEMM_TOLERANCE = { f32: 2e-4, f16: 0.1, i32: 0 };
/** Rounding `a` to 8 bits gives errors with a deviation of 1/254, on the same scale. This allows six of those. */
const ROUNDED_INPUT_TOLERANCE = 6 / 254;
const SUM_TOLERANCE = 1e-4;
/** Relative to a typical number of the spectrum. Peers use WGSL's sine, which may be off by 2⁻¹¹ in each stage. */
const FFT_TOLERANCE = 1e-2;
const GRID_SIDE = 16;
const MAX_DEVIATIONS = 6;

/**
 * Checks what the last timed chain left behind.
 * @param {import("./inputs.js").Work} work
 * @param {import("./inputs.js").Input[]} inputs
 * @param {import("../contenders/job.js").Result & { count: number }} result
 */
export function checkResult(work, inputs, { output, second, lastInput, hasRoundedInput, count }) {
  const [x, b, third] = inputs.map(({ data }) => data);
  const length = elementsOf(outputShape(work));
  if (output.length !== length) throw new Error(`wrong result: ${output.length} elements, not ${length}`);
  switch (work.op) {
    case "launch":
    case "elementwise":
      if (isChained(work)) return checkEach(output, (i) => x[i] + count * b[i]);
      return checkNear(
        output,
        x.map((value, i) => value + b[i]),
        0,
      );
    case "copy":
      return checkEach(output, (i) => x[i]);
    case "sum":
      return checkEach(output, (i) => sumOf(x, i * work.segment, work.segment), SUM_TOLERANCE);
    case "scan": {
      let total = 0;
      return checkEach(output, (i) => (total += x[i]), work.dtype === "u32" ? 0 : SUM_TOLERANCE);
    }
    case "sort":
      return checkSorted(x, output, work.segment);
    case "sortPairs":
    case "argsort":
      return checkStableOrder(x, output);
    case "topK":
      return checkTopK(work, x, output, second);
    case "compact":
      return checkCompacted(x, output, second[0]);
    case "histogram":
      return checkNear(output, histogramOf(x, work.bins), 0);
    case "random":
      return checkUniform(output);
    case "transpose": {
      const [rows, columns] = work.shape;
      return checkEach(output, (i) => x[(i % rows) * columns + Math.floor(i / rows)]);
    }
    case "fft":
      return checkSpectrum(work, x, output);
    case "gemm":
      return checkGemm(work, [lastInput ?? x, b, third], output, hasRoundedInput);
    default:
      throw new Error(`there is no check for ${work.op}`);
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

function checkCompacted(x, output, keptCount) {
  const kept = x.filter((value) => value >= LOWEST_KEPT);
  if (keptCount !== kept.length) throw new Error(`wrong result: ${keptCount} elements are kept, not ${kept.length}`);
  checkNear(output.subarray(0, keptCount), kept, 0);
}

function histogramOf(x, bins) {
  const counts = new Uint32Array(bins);
  for (let i = 0; i < x.length; i++) counts[Math.floor(x[i] * bins)]++;
  return counts;
}

/** Each library has its own generator, so the test is that pairs of neighbours fill a grid evenly. */
function checkUniform(output) {
  const outside = output.findIndex((value) => !(value >= 0 && value < 1));
  if (outside >= 0) throw new Error(`wrong result: element ${outside} is ${output[outside]}`);
  const cells = new Uint32Array(GRID_SIDE ** 2);
  const step = (value) => Math.floor(value * GRID_SIDE);
  for (let i = 0; i < output.length; i += 2) cells[step(output[i]) * GRID_SIDE + step(output[i + 1])]++;
  const expected = output.length / 2 / cells.length;
  const chiSquared = cells.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  const deviations = (chiSquared - (cells.length - 1)) / Math.sqrt(2 * (cells.length - 1));
  if (Math.abs(deviations) > MAX_DEVIATIONS) throw new Error(`wrong result: not uniform, with χ² = ${chiSquared}`);
}

function checkSpectrum({ shape }, x, output) {
  // Each part of a signal's numbers has a variance of 1/3, which the transform multiplies by their count.
  checkNear(output, spectrumOf(x, shape), FFT_TOLERANCE * Math.sqrt(elementsOf(shape) / 3));
}

/** A function that gives an element of op(b). @param {import("./inputs.js").Work} work */
function weightsOf({ gemm: { n, k, transposeB }, quantized }, b, scales) {
  if (!quantized) return (matrix, p, column) => b[matrix * k * n + (transposeB ? column * k + p : p * n + column)];
  const { bits, blockSize } = quantized;
  const blocks = Math.ceil(k / blockSize);
  return (_, p, column) => {
    const place = column * blocks * blockSize + p;
    const stored = bits === 8 ? b[place] : (b[place >>> 1] >> (4 * (place & 1))) & 15;
    return (stored - 2 ** (bits - 1)) * scales[Math.floor(place / blockSize)];
  };
}

const gelu = (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** Both corners and random elements. In a chain, `a` is what the last product was given. */
function checkGemm(work, [a, b, scalesOrBias], output, hasRoundedInput) {
  const { m, n, k, transposeA } = work.gemm;
  const weightAt = weightsOf(work, b, scalesOrBias);
  const tolerance = hasRoundedInput ? ROUNDED_INPUT_TOLERANCE : GEMM_TOLERANCE[work.dtype ?? "f32"];
  const random = seededRandom(3);
  const samples = Array.from({ length: GEMM_SAMPLES }, () => Math.floor(random() * output.length));
  for (const index of [0, output.length - 1, ...samples]) {
    const [matrix, row, column] = [Math.floor(index / (m * n)), Math.floor(index / n) % m, index % n];
    let sum = 0;
    let squares = 0;
    for (let p = 0; p < k; p++) {
      const product = a[matrix * m * k + (transposeA ? p * m + row : row * k + p)] * weightAt(matrix, p, column);
      sum += product;
      squares += product * product;
    }
    if (!(squares > 0 && squares < Infinity)) throw new Error("wrong result: the chain became zero or not finite");
    const expected = work.withGelu ? gelu(sum + scalesOrBias[column]) : sum;
    expectNear(index, output[index], expected, tolerance * Math.sqrt(squares));
  }
}
