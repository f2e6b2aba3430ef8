// Seeded inputs and plain JS references for reduce, scan and sort.
import { assert } from "chai";
import { seededRandom } from "./index.js";

export const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
export const OPS = ["sum", "min", "max", "argmin", "argmax"];

const wordsOf = (array) => new Uint32Array(array.buffer, array.byteOffset, array.length);
export const floatsOfBits = (bits) => new Float32Array(Uint32Array.from(bits).buffer);

/** NaNs of both signs with payloads, both zeros, both infinities, subnormals and the largest floats. */
const SPECIAL_BITS = [
  0x7fc00000, 0xffc00001, 0x7fc12345, 0xffffffff, 0, 0x80000000, 0x7f800000, 0xff800000, 1, 0x80000001, 0x7f7fffff,
  0xff7fffff,
];

/** @param {"random" | "whole" | "equal" | "sorted" | "reversed" | "few" | "special"} pattern */
export function sample(dtype, length, pattern = "random") {
  const random = seededRandom(length + 1);
  const any = () => (dtype === "f32" ? (random() - 0.5) * 2 ** (random() * 20) : random() * 2 ** 32);
  const element = {
    random: any,
    // Small whole numbers, whose float sums are exact in any order.
    whole: () => (dtype === "f32" ? Math.floor(random() * 9) - 4 : any()),
    equal: () => 7,
    sorted: (index) => index - 5,
    reversed: (index) => length - index - 5,
    few: () => Math.floor(random() * 4) - 1,
    special: any,
  }[pattern];
  const data = new ARRAYS[dtype](length).map((_, index) => element(index));
  if (pattern !== "special") return data;
  const special = (word) => (random() < 0.3 ? SPECIAL_BITS[Math.floor(random() * SPECIAL_BITS.length)] : word);
  return new ARRAYS[dtype](wordsOf(data).map(special).buffer);
}

/** Faster than a deep comparison, and names the first difference. */
export function assertSame(actual, expected, what, isSame = Object.is) {
  assert.equal(actual.constructor, expected.constructor, what);
  assert.equal(actual.length, expected.length, what);
  for (let index = 0; index < actual.length; index++) {
    if (!isSame(actual[index], expected[index])) {
      assert.fail(`${what}: element ${index} is ${actual[index]}, expected ${expected[index]}`);
    }
  }
}

/** Pipelines, and handles that nobody disposed. */
export function footprint(gpu) {
  const { pipelinesCompiled, handles, collected } = gpu.stats();
  return { pipelinesCompiled, handles: handles + collected };
}

/** NaNs tie above everything, and -0 is below +0. */
function compareKeys(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a === b ? Number(Object.is(b, -0)) - Number(Object.is(a, -0)) : a - b;
}

const adderFor = (data) => (data instanceof Float32Array ? (a, b) => a + b : (a, b) => (a + b) | 0);

function reduceOnHost(data, op) {
  if (op === "sum") return data.reduce(adderFor(data), 0);
  const extreme = data.reduce((a, b) => (op.endsWith("min") ? Math.min(a, b) : Math.max(a, b)));
  return op.startsWith("arg") ? data.findIndex((it) => it === extreme || Number.isNaN(it)) : extreme;
}

/** Reads a result, and disposes the buffers that `body` made. */
async function resultOf(gpu, body) {
  const [reads] = gpu.scope(() => [body().map((buffer) => buffer.read())]);
  return Promise.all(reads);
}

const references = new WeakMap();

/** Large references are slow, and every configuration is held against the same ones. */
function once(data, what, compute) {
  const known = references.get(data) ?? references.set(data, new Map()).get(data);
  return known.get(what) ?? known.set(what, compute()).get(what);
}

export async function checkReduce(gpu, data, op, segment) {
  const [actual] = await resultOf(gpu, () => [gpu.reduce(gpu.from(data), op, { segment })]);
  const span = segment ?? data.length;
  const what = `${op} of ${data.length} in a ${data.constructor.name}, by ${span}`;
  const results = new (op.startsWith("arg") ? Uint32Array : data.constructor)(data.length / span);
  const ofSegment = (_, index) => reduceOnHost(data.subarray(index * span, (index + 1) * span), op);
  const expected = once(data, what, () => results.map(ofSegment));
  assertSame(actual, expected, what);
}

export function scanOnHost(data, exclusive) {
  const add = adderFor(data);
  let sum = 0;
  return data.map((element) => {
    const before = sum;
    sum = add(sum, element);
    return exclusive ? before : sum;
  });
}

export async function checkScan(gpu, data, { exclusive = false, inPlace = false } = {}) {
  const [actual] = await resultOf(gpu, () => {
    const x = gpu.from(data);
    return [gpu.scan(x, { exclusive, out: inPlace ? x : undefined })];
  });
  const what = `scan of ${data.length} in a ${data.constructor.name}, ${JSON.stringify({ exclusive, inPlace })}`;
  const expected = once(data, what, () => scanOnHost(data, exclusive));
  assertSame(actual, expected, what);
}

/** Compares bits, so NaNs must keep their payloads, and their order. */
export async function checkSort(gpu, data, { descending = false, withValues = true } = {}) {
  const places = once(data, "places", () => new Uint32Array(data.length).map((_, index) => index));
  const [keys, values] = await resultOf(gpu, () => {
    const [keys, values] = [gpu.from(data), gpu.from(places)];
    gpu.sort(keys, { descending, values: withValues ? values : undefined });
    return [keys, values];
  });
  const what = `sort of ${data.length} in a ${data.constructor.name}, ${JSON.stringify({ descending, withValues })}`;
  const [order, sortedBits] = once(data, what, () => {
    const order = places.toSorted((a, b) => (descending ? -1 : 1) * compareKeys(data[a], data[b]) || a - b);
    const bits = wordsOf(data);
    return [order, order.map((place) => bits[place])];
  });
  assertSame(wordsOf(keys), sortedBits, `${what}: keys`);
  assertSame(values, withValues ? order : places, `${what}: values`);
}
