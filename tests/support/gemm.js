// Runs one GEMM on seeded data and holds every element of c against a reference in f64.
import { assert } from "chai";
import { seededRandom } from "./index.js";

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

/** A matrix with NaN in every gap and before its start, so that reading one shows. Its values are exact in f16. */
function matrix(random, [rows, columns], { gap, batch, isShared, start }) {
  const leading = columns + gap;
  const stride = isShared ? 0 : rows * leading + gap;
  const numbers = new Array(start + (batch - 1) * stride + rows * leading).fill(NaN);
  const at = (index, row, column) => start + index * stride + row * leading + column;
  for (let index = 0; index < batch; index++) {
    for (let cell = 0; cell < rows * columns; cell++) {
      numbers[at(index, Math.floor(cell / columns), cell % columns)] = Math.round(random() * 512 - 256) / 256;
    }
  }
  return { numbers, leading, stride, at };
}

/**
 * `starts` are the elements at which the views of a, b and c begin in their buffers. `isEmpty` takes c from `empty`,
 * for a problem that writes all of it.
 */
function setUp(problem) {
  const { m, n, k, transposeA = false, transposeB = false, alpha = 1, beta = 0, batch = 1, gap = 0, sharesB } = problem;
  const [aType, bType, cType] = problem.dtypes ?? ["f32", "f32", "f32"];
  const [aStart, bStart, cStart] = problem.starts ?? [0, 0, 0];
  const random = seededRandom(m * 31 + n * 17 + k);
  const a = matrix(random, transposeA ? [k, m] : [m, k], { gap, batch, start: aStart });
  const b = matrix(random, transposeB ? [n, k] : [k, n], { gap, batch, isShared: sharesB, start: bStart });
  const c = matrix(random, [m, n], { gap, batch, start: cStart });
  if (beta === 0) c.numbers.fill(NaN);

  const layout = {
    lda: a.leading,
    ldb: b.leading,
    ldc: c.leading,
    strideA: a.stride,
    strideB: b.stride,
    strideC: c.stride,
  };
  const options = { m, n, k, transposeA, transposeB, alpha, beta, batch, ...layout };
  const multiply = (gpu) => {
    const [left, right] = [gpu.from(a.numbers, aType), gpu.from(b.numbers, bType)];
    const result = problem.isEmpty ? gpu.empty(cType, c.numbers.length) : gpu.from(c.numbers, cType);
    gpu.gemm(left.view(aStart), right.view(bStart), { ...options, c: result.view(cStart) });
    return result;
  };
  return { ...options, a, b, c, cType, multiply };
}

/** Compiles the problems' kernels side by side. A driver takes up to a second for each. */
export const compileGemms = (gpu, problems) => gpu.rehearse(() => problems.forEach((it) => setUp(it).multiply(gpu)));

export async function checkGemm(gpu, problem) {
  const { m, n, k, transposeA, transposeB, alpha, beta, batch, a, b, c, cType, multiply } = setUp(problem);
  const { viewCopies } = gpu.stats();
  const actual = await gpu.scope(() => readNumbers(multiply(gpu)));
  assert.equal(gpu.stats().viewCopies, viewCopies);

  const expected = [...c.numbers];
  for (let index = 0; index < batch; index++) {
    for (let row = 0; row < m; row++) {
      for (let column = 0; column < n; column++) {
        let sum = 0;
        for (let depth = 0; depth < k; depth++) {
          const left = a.numbers[transposeA ? a.at(index, depth, row) : a.at(index, row, depth)];
          sum += left * b.numbers[transposeB ? b.at(index, column, depth) : b.at(index, depth, column)];
        }
        const place = c.at(index, row, column);
        expected[place] = alpha * sum + (beta === 0 ? 0 : beta * c.numbers[place]);
      }
    }
  }
  const allowed = (value) => 1e-5 * Math.sqrt(k + 1) + Math.abs(value) * (cType === "f16" ? 2 ** -11 : 1e-6);
  const isWrong = (value, place) =>
    Number.isNaN(value) ? !Number.isNaN(actual[place]) : !(Math.abs(actual[place] - value) <= allowed(value));
  const wrong = expected.findIndex(isWrong);
  assert.equal(wrong, -1, `${JSON.stringify(problem)}: got ${actual[wrong]} for ${expected[wrong]}`);
}
