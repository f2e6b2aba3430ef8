// Runs one GEMM on seeded data and holds every element of c against a reference in f64.
import { assert } from "chai";
import { DTYPES, layoutOf, matrix, quantizedWeights, randomValue, upload, viewStart } from "./gemm-operands.js";
import { seededRandom } from "./index.js";
import { range } from "./runtimes.js";

const fromHalf = (bits) => {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const magnitude =
    exponent === 31 ? (fraction ? NaN : Infinity) : (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -magnitude : magnitude;
};

/** Works where there is no Float16Array too. */
export async function readNumbers(buffer) {
  return buffer.dtype === "f16" ? Array.from(await buffer.as("u16").read(), fromHalf) : [...(await buffer.read())];
}

/**
 * Plain data, so that it can be a test's title. The sizes, the transposes, alpha, beta and `batch` are GEMM's options.
 * @typedef {object} Problem
 * @property {string[]} [dtypes] of a, b and c
 * @property {number} [gap] elements of junk after each row and each matrix
 * @property {number[]} [starts] where the views of a, b and c begin in their buffers, rounded up to a word
 * @property {boolean} [sharesB] every product of the batch has the same b
 * @property {Record<string, { leading?: number, stride?: number | number[] }>} [layouts] of a, b or c, in place of gaps
 * @property {boolean} [isDense] no leading dimension or stride is given
 * @property {boolean} [isEmpty] c comes from `empty`, for a problem that writes all of it
 * @property {number[]} [constants] the value of every element of a, and of b
 * @property {{ bits: number, blockSize: number, scaleType?: string, hasZeroPoints?: boolean }} [quantized]
 * @property {{ residualType: string }} [epilogue] `EPILOGUE` runs, with a residual of this dtype
 */

/** It uses all that an epilogue can see. It is not linear, so running it twice or on a part of the sum shows. */
const EPILOGUE = {
  prelude: "fn leaky(x: f32) -> f32 { return max(x, 0.25 * x); }",
  epilogue: "c = leaky(c + bias[column]) + share * f32(residual) + f32(row) / 64 - f32(batch) / 2;",
};
const leaky = (x) => Math.max(x, 0.25 * x);

/** @param {Problem} problem */
export const hasExactSums = ({ dtypes = ["f32"], quantized }) =>
  !quantized && dtypes.slice(0, 2).every((dtype) => DTYPES[dtype].bytes === 1);

/** No term of a sum is larger. @param {Problem} problem */
export const termSize = ({ dtypes: [aType, bType] = ["f32", "f32"], quantized }) =>
  DTYPES[aType].size * (quantized ? 1 : DTYPES[bType].size);

/** @param {Problem} problem */
function operandsOf(problem) {
  const { m, n, k, transposeA, transposeB, beta = 0, batch = 1, gap = 0, quantized, epilogue } = problem;
  const [aType, bType, cType] = problem.dtypes ?? ["f32", "f32", "f32"];
  const random = seededRandom(m * 31 + n * 17 + k);
  const values = (dtype, constant) => () => constant ?? randomValue(random, dtype);
  const shared = problem.sharesB && { stride: Array.isArray(batch) ? [0, 0] : 0 };
  const layout = (name, shape, more) => layoutOf(shape, { batch, gap, ...more, ...problem.layouts?.[name] });

  const a = matrix(layout("a", transposeA ? [k, m] : [m, k]), aType, values(aType, problem.constants?.[0]));
  const b = quantized
    ? quantizedWeights(random, n, k, quantized)
    : matrix(layout("b", transposeB ? [n, k] : [k, n], shared), bType, values(bType, problem.constants?.[1]));
  const c = matrix(layout("c", [m, n]), cType, beta === 0 ? undefined : values(cType));
  const residual = epilogue && matrix(c, epilogue.residualType, values(epilogue.residualType));
  return { a, b, c, residual, bias: epilogue && range(n, values("f32")) };
}

/** Gives the buffer in which c is a view. @param {Problem} problem */
function multiply(gpu, problem, { a, b, c, residual, bias }) {
  const { m, n, k, transposeA, transposeB, alpha, beta, batch, quantized } = problem;
  const [aStart, bStart, cStart] = problem.starts ?? [0, 0, 0];
  const options = { m, n, k, transposeA, transposeB, alpha, beta, batch };
  if (!problem.isDense) {
    Object.assign(options, { lda: a.leading, ldb: b.leading, ldc: c.leading });
    Object.assign(options, { strideA: a.stride, strideB: b.stride, strideC: c.stride });
  }
  if (quantized) {
    const { bits, blockSize, scaleType = "f32" } = quantized;
    const scales = upload(gpu, b.scales, scaleType, aStart);
    options.quantized = {
      bits,
      blockSize,
      scales,
      zeroPoints: b.zeroPoints && upload(gpu, b.zeroPoints, "u8", cStart),
    };
  }
  if (residual) {
    const args = {
      bias: { array: gpu.from(bias) },
      share: 1 / DTYPES[residual.dtype].size,
      residual: upload(gpu, residual.numbers, residual.dtype, bStart),
    };
    Object.assign(options, EPILOGUE, { args });
  }
  const before = contentsBefore(problem, c);
  const result = problem.isEmpty ? gpu.empty(c.dtype, before.length) : gpu.from(before, c.dtype);
  const [left, right] = [upload(gpu, a.numbers, a.dtype, aStart), upload(gpu, b.numbers, b.dtype, bStart)];
  gpu.gemm(left, right, { ...options, c: result.view(before.length - c.length) });
  return result;
}

const contentsBefore = ({ starts = [0, 0, 0] }, c) =>
  new Array(viewStart(starts[2], c.dtype)).fill(DTYPES[c.dtype].junk).concat(c.numbers);

/** The contents of the result's buffer, and the error allowed in each element. @param {Problem} problem */
function referenceFor(problem, { a, b, c, residual, bias }) {
  const { m, n, k, transposeA, transposeB, alpha = 1, beta = 0 } = problem;
  const expected = contentsBefore(problem, c);
  const allowed = expected.map(() => 0);
  const isExact = hasExactSums(problem);
  const errorOfSum = isExact ? 0 : 1e-5 * Math.sqrt(k + 1) * termSize(problem);
  const rounding = c.dtype === "f16" ? 2 ** -11 : 0;

  for (let index = 0; index < c.count; index++) {
    const linesOf = (operand, count, isAlongK) =>
      range(count, (line) => range(k, (p) => (isAlongK ? operand.at(index, line, p) : operand.at(index, p, line))));
    const [rows, columns] = [linesOf(a, m, !transposeA), linesOf(b, n, transposeB)];
    for (let row = 0; row < m; row++) {
      for (let column = 0; column < n; column++) {
        const sum = dot(rows[row], columns[column]);
        const scaled = alpha * (isExact ? sum | 0 : sum) + (beta === 0 ? 0 : beta * c.at(index, row, column));
        const added = residual && residual.at(index, row, column) / DTYPES[residual.dtype].size;
        const value = residual ? leaky(scaled + bias[column]) + added + row / 64 - index / 2 : scaled;
        const place = expected.length - c.length + c.placeOf(index, row, column);
        expected[place] = value;
        if (c.dtype === "i32") continue;
        allowed[place] = Math.abs(alpha) * errorOfSum + 1e-6 * (2 + Math.abs(scaled)) + rounding * Math.abs(value);
      }
    }
  }
  return { expected, allowed };
}

function dot(left, right) {
  let sum = 0;
  for (let depth = 0; depth < left.length; depth++) sum += left[depth] * right[depth];
  return sum;
}

/** Gives the tuner's report. @param {Problem} problem */
export async function tuneGemm(gpu, problem) {
  const { tuned } = await gpu.rehearse(() => void multiply(gpu, problem, operandsOf(problem)), { tune: true });
  return tuned[0];
}

/** @param {Problem} problem */
export async function checkGemm(gpu, problem, operands = operandsOf(problem)) {
  const { viewCopies } = gpu.stats();
  const actual = await gpu.scope(() => readNumbers(multiply(gpu, problem, operands)));
  assert.equal(gpu.stats().viewCopies, viewCopies, `${JSON.stringify(problem)}: views copied`);

  const { expected, allowed } = referenceFor(problem, operands);
  const isWrong = (value, place) =>
    Number.isNaN(value) ? !Number.isNaN(actual[place]) : !(Math.abs(actual[place] - value) <= allowed[place]);
  const wrong = expected.findIndex(isWrong);
  assert.equal(wrong, -1, `${JSON.stringify(problem)}: got ${actual[wrong]} for ${expected[wrong]}`);
}

/** @param {Problem[]} problems */
export async function checkGemms(gpu, problems) {
  assert.isNotEmpty(problems);
  const prepared = problems.map((problem) => [problem, operandsOf(problem)]);
  // The rehearsal compiles the kernels side by side. A driver takes up to a second for each.
  await gpu.rehearse(() => prepared.forEach(([problem, operands]) => multiply(gpu, problem, operands)));
  for (const [problem, operands] of prepared) await checkGemm(gpu, problem, operands);
}
