// Seeded inputs for GEMM. Each has junk wherever the product must not look, and an `at` that gives its true values.
import { range } from "./runtimes.js";

/** `size` is a power of two that no value's magnitude exceeds. The floats are exact in f16. */
export const DTYPES = {
  f32: { bytes: 4, size: 1, junk: NaN },
  f16: { bytes: 2, size: 1, junk: NaN },
  i32: { bytes: 4, size: 2 ** 31, least: -(2 ** 31), junk: -77 },
  u32: { bytes: 4, size: 2 ** 32, least: 0, junk: 77 },
  i16: { bytes: 2, size: 2 ** 15, least: -(2 ** 15), junk: -30_000 },
  u16: { bytes: 2, size: 2 ** 16, least: 0, junk: 60_000 },
  i8: { bytes: 1, size: 2 ** 7, least: -(2 ** 7), junk: -99 },
  u8: { bytes: 1, size: 2 ** 8, least: 0, junk: 201 },
};

/** The elements of junk after a view. */
const TAIL = 7;

export function randomValue(random, dtype) {
  const { least, size } = DTYPES[dtype];
  return least === undefined ? Math.round(random() * 512 - 256) / 256 : least + Math.floor(random() * (size - least));
}

/** A view starts on a word. */
export function viewStart(start, dtype) {
  const inWord = 4 / DTYPES[dtype].bytes;
  return Math.ceil(start / inWord) * inWord;
}

/** With a `start`, it is a view that has junk before and after it. */
export function upload(gpu, numbers, dtype, start = 0) {
  if (start === 0) return gpu.from(numbers, dtype);
  const junk = (length) => new Array(length).fill(DTYPES[dtype].junk);
  const before = junk(viewStart(start, dtype));
  return gpu.from(before.concat(numbers, junk(TAIL)), dtype).view(before.length, numbers.length);
}

/**
 * Where a batch of stored matrices lies, with `gap` elements after each row, each matrix and each inner batch.
 * `leading` and `stride` replace what follows from that. The strides are a pair if the batch is.
 */
export function layoutOf([rows, columns], { batch, gap, leading = columns + gap, stride }) {
  const isPair = Array.isArray(batch);
  const [outer, inner] = isPair ? batch : [1, batch];
  const ofOne = rows * leading + gap;
  stride ??= isPair ? [inner * ofOne + gap, ofOne] : ofOne;
  const [outerStride, innerStride] = isPair ? stride : [0, stride];
  const placeOf = (index, row, column) =>
    Math.floor(index / inner) * outerStride + (index % inner) * innerStride + row * leading + column;
  const count = outer * inner;
  return { rows, columns, leading, stride, count, placeOf, length: placeOf(count - 1, rows, 0) };
}

/** @param {() => number} [nextValue] without it, all is junk */
export function matrix(layout, dtype, nextValue) {
  const { rows, columns, count, placeOf, length } = layout;
  const numbers = new Array(length).fill(DTYPES[dtype].junk);
  for (let index = 0; nextValue && index < count; index++) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) numbers[placeOf(index, row, column)] = nextValue();
    }
  }
  return { ...layout, dtype, numbers, at: (index, row, column) => numbers[placeOf(index, row, column)] };
}

/** In the layout of MatMulNBits. Every byte is random, so all padding holds junk. No weight's magnitude exceeds 1. */
export function quantizedWeights(random, n, k, { bits, blockSize, hasZeroPoints }) {
  const blocks = Math.ceil(k / blockSize);
  const [rowBytes, zeroPointBytes] = [(blocks * blockSize * bits) / 8, Math.ceil((blocks * bits) / 8)];
  const randomBytes = (length) => range(length, () => randomValue(random, "u8"));
  const numbers = randomBytes(n * rowBytes);
  const zeroPoints = hasZeroPoints ? randomBytes(n * zeroPointBytes) : undefined;
  // These are normal numbers in f16, since a GPU may take smaller ones for zero.
  const randomScale = () => ((random() < 0.25 ? -1 : 1) * Math.floor(64 + random() * 192)) / 256 / 2 ** bits;
  const scales = range(n * blocks, randomScale);

  const unpack = (bytes, start, place) =>
    bits === 8 ? bytes[start + place] : (bytes[start + (place >> 1)] >> (place % 2 ? 4 : 0)) & 15;
  function at(_, row, depth) {
    const block = Math.floor(depth / blockSize);
    const zero = zeroPoints ? unpack(zeroPoints, row * zeroPointBytes, block) : 2 ** (bits - 1);
    return (unpack(numbers, row * rowBytes, depth) - zero) * scales[row * blocks + block];
  }
  return { dtype: "u8", numbers, scales, zeroPoints, at };
}
