// An f64 reference for `fft`, and the check against it. Complex numbers are pairs, as on the device.
import { assert } from "chai";
import { seededRandom } from "./index.js";
import { assertSame, resultOf } from "./primitives.js";

/** The most relative RMS error that any transform may have. */
export const TOLERANCE = 2e-6;

const product = (lengths) => lengths.reduce((all, length) => all * length, 1);

/** exp(2πi · turnsAt(k)) for each k below `length`. */
function rotations(length, turnsAt) {
  const table = new Float64Array(2 * length);
  for (let k = 0; k < length; k++) {
    const angle = 2 * Math.PI * turnsAt(k);
    table[2 * k] = Math.cos(angle);
    table[2 * k + 1] = Math.sin(angle);
  }
  return table;
}

/** Adds a[i] · b[j] to sums[k]. */
function addProduct(sums, k, a, i, b, j) {
  sums[2 * k] += a[2 * i] * b[2 * j] - a[2 * i + 1] * b[2 * j + 1];
  sums[2 * k + 1] += a[2 * i] * b[2 * j + 1] + a[2 * i + 1] * b[2 * j];
}

/** A function that transforms one line as the definition says, with this sign in the exponent and no scaling. */
export function byDefinition(length, sign) {
  const roots = rotations(length, (k) => (sign * k) / length);
  return (line) => {
    const sums = new Float64Array(2 * length);
    for (let k = 0; k < length; k++)
      for (let n = 0; n < length; n++) addProduct(sums, k, line, n, roots, (k * n) % length);
    return sums;
  };
}

/** The same for a power of two, by bit reversal and radix 2. */
function byHalves(length, sign) {
  const roots = rotations(length, (k) => (sign * k) / length);
  const reversed = new Uint32Array(length);
  for (let n = 1; n < length; n++) reversed[n] = (reversed[n >> 1] >> 1) + (n & 1) * (length >> 1);
  return (line) => {
    const data = line.map((_, at) => line[2 * reversed[at >> 1] + (at & 1)]);
    for (let half = 1; half < length; half *= 2) {
      for (let low = 0; low < length; low = (low + half + 1) & ~half) {
        const [high, real, imaginary] = [low + half, data[2 * low], data[2 * low + 1]];
        addProduct(data, low, data, high, roots, (low % half) * (length / half / 2));
        data[2 * high] = 2 * real - data[2 * low];
        data[2 * high + 1] = 2 * imaginary - data[2 * low + 1];
      }
    }
    return data;
  };
}

/** The same for any length, as a convolution with a chirp. */
function byConvolution(length, sign) {
  const span = 2 ** Math.ceil(Math.log2(2 * length));
  const [forwards, back] = [byHalves(span, -1), byHalves(span, 1)];
  const chirp = rotations(length, (n) => (sign * ((n * n) % (2 * length))) / (2 * length));
  const times = (a, b, count, room) => {
    const products = new Float64Array(2 * room);
    for (let n = 0; n < count; n++) addProduct(products, n, a, n, b, n);
    return products;
  };
  const filter = new Float64Array(2 * span);
  for (let n = 0; n < length; n++) {
    for (const at of [n, (span - n) % span]) filter.set([chirp[2 * n] / span, -chirp[2 * n + 1] / span], 2 * at);
  }
  const spectrum = forwards(filter);
  return (line) =>
    times(back(times(forwards(times(line, chirp, length, span)), spectrum, span, span)), chirp, length, length);
}

/** The definition, wherever that is quick enough. */
export function lineTransform(length, sign) {
  if (Number.isInteger(Math.log2(length)) && length > 64) return byHalves(length, sign);
  return (length <= 1100 ? byDefinition : byConvolution)(length, sign);
}

/** Transforms, in place, all lines of `length` numbers that lie `stride` apart. */
function transformAxis(data, length, stride, inverse) {
  const transform = lineTransform(length, inverse ? 1 : -1);
  const line = new Float64Array(2 * length);
  for (let index = 0; index < data.length / line.length; index++) {
    const first = (index - (index % stride)) * length + (index % stride);
    const place = (at) => 2 * (first + (at >> 1) * stride) + (at & 1);
    for (let at = 0; at < line.length; at++) line[at] = data[place(at)];
    transform(line).forEach((value, at) => (data[place(at)] = inverse ? value / length : value));
  }
}

/** Rows of `to` floats, from rows of `from`. `valueAt` gets a function that reads the old row, and a place in the new. */
function mapRows(data, from, to, valueAt) {
  const rows = new Float64Array((data.length / from) * to);
  return rows.map((_, at) => valueAt((column) => data[Math.floor(at / to) * from + column], at % to));
}

/** NumPy's fftn, ifftn, rfftn or irfftn of each block. */
export function fftOnHost(x, { shape, inverse = false, real = false }) {
  const lengths = [shape].flat();
  const last = lengths.pop();
  const kept = real ? Math.floor(last / 2) + 1 : last;
  const otherAxes = (data) =>
    lengths.forEach((length, axis) => transformAxis(data, length, product(lengths.slice(axis + 1)) * kept, inverse));
  if (real && inverse) {
    const half = Float64Array.from(x);
    otherAxes(half);
    const whole = mapRows(half, 2 * kept, 2 * last, (old, at) => {
      const n = at >> 1;
      if (at % 2 === 0) return old(2 * Math.min(n, last - n));
      return (2 * n) % last === 0 ? 0 : n < kept ? old(at) : -old(2 * (last - n) + 1);
    });
    transformAxis(whole, last, 1, true);
    return whole.filter((_, at) => at % 2 === 0);
  }
  const whole = real ? mapRows(x, 1, 2, (old, at) => (at === 0 ? old(0) : 0)) : Float64Array.from(x);
  transformAxis(whole, last, 1, inverse);
  const spectrum = real ? mapRows(whole, 2 * last, 2 * kept, (old, at) => old(at)) : whole;
  otherAxes(spectrum);
  return spectrum;
}

/** Seeded input for this many blocks. */
export function inputFor({ shape, inverse, real }, blocks = 1) {
  const lengths = [shape].flat();
  const last = lengths.pop();
  const row = !real ? 2 * last : inverse ? 2 * Math.floor(last / 2) + 2 : last;
  const random = seededRandom(row + blocks);
  return new Float32Array(blocks * product(lengths) * row).map(() => 2 * random() - 1);
}

export function assertClose(actual, expected, what) {
  assert.equal(actual.length, expected.length, what);
  let [errors, squares] = [0, 0];
  expected.forEach((value, at) => {
    errors += (actual[at] - value) ** 2;
    squares += value ** 2;
  });
  const error = errors === 0 ? 0 : Math.sqrt(errors / squares);
  assert.isTrue(error <= TOLERANCE, `${what}: the relative RMS error is ${error}`);
  return error;
}

/** With a `start`, `x` is a view from that float on, and `out` is one from the next. Gives the error. */
export async function checkFft(gpu, { blocks = 1, start, inPlace = false, ...options }) {
  const data = inputFor(options, blocks);
  const expected = fftOnHost(data, options);
  const [actual, after] = await resultOf(gpu, start, (upload) => {
    const x = upload(data);
    const separate = start === undefined ? undefined : upload(new Float32Array(expected.length).fill(NaN));
    return [gpu.fft(x, { ...options, out: inPlace ? x : separate }), x];
  });
  const what = JSON.stringify({ ...options, blocks, start, inPlace });
  assert.isTrue(inPlace || after.every((value, at) => value === data[at]), `${what}: x has changed`);
  return assertClose(actual, expected, what);
}

/** `x` and `out` are views of one buffer, from these floats on. Nothing but `out` may change. */
export async function checkOverlap(gpu, from, to, { blocks = 1, ...options }) {
  const data = inputFor(options, blocks);
  const expected = fftOnHost(data, options);
  const before = new Float32Array(Math.max(from + data.length, to + expected.length) + 3).fill(7);
  before.set(data, from);
  const all = gpu.from(before);
  const out = all.view(to, expected.length);
  assert.strictEqual(gpu.fft(all.view(from, data.length), { ...options, out }), out);
  const after = await all.read();
  all.dispose();
  const what = JSON.stringify({ ...options, blocks, from, to });
  const result = after.subarray(to, to + expected.length);
  assertClose(result, expected, what);
  before.set(result, to);
  assertSame(after, before, what);
}

/** The four transforms of a shape. */
export const eachKind = (options) =>
  [false, true].flatMap((real) => [false, true].map((inverse) => ({ ...options, real, inverse })));
