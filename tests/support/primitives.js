// What the tests of the primitives share: seeded inputs, and plain JS references for reduce, scan and sort.
import { assert } from "chai";
import { seededRandom } from "./index.js";

export const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
export const OPS = ["sum", "min", "max", "argmin", "argmax"];

export const wordsOf = (array) => new Uint32Array(array.buffer, array.byteOffset, array.length);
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

export function reduceOnHost(data, op) {
  if (op === "sum") return data.reduce(adderFor(data), 0);
  const extreme = data.reduce((a, b) => (op.endsWith("min") ? Math.min(a, b) : Math.max(a, b)));
  return op.startsWith("arg") ? data.findIndex((it) => it === extreme || Number.isNaN(it)) : extreme;
}

/** What lies around a view. No input has it, and it is not what a dry run or a fresh buffer would hold. */
const FENCE = 0x4b1d4b1d;

/**
 * Reads the buffers that `body` returns, and disposes all that it made. `body` gets a function that uploads an array.
 * With a `start`, that gives a view from that word on; nothing around it may change, and nothing may be copied.
 */
export async function resultOf(gpu, start, body) {
  const { viewCopies } = gpu.stats();
  const fences = [];
  const upload = (data) => {
    const buffer = gpu.from(data);
    if (start === undefined) return buffer;
    // Each further buffer starts elsewhere, so that a kernel cannot get by with the wrong one's offset.
    const [before, words] = [start + fences.length / 2, Math.ceil(data.byteLength / 4)];
    const whole = gpu.from(new Uint32Array(before + words + 70).fill(FENCE));
    fences.push(whole.view(0, before), whole.view(before + words));
    const view = whole.view(before, words).as(buffer.dtype);
    view.copyFrom(buffer);
    return view;
  };
  const read = (buffers) => Promise.all(buffers.map((buffer) => buffer.read()));
  const [results, around] = await Promise.all(gpu.scope(() => [read(body(upload)), read(fences)]));
  for (const fence of around) assertSame(fence, new Uint32Array(fence.length).fill(FENCE), "around a view");
  assert.equal(gpu.stats().viewCopies, viewCopies);
  return results;
}

const references = new WeakMap();

/** Large references are slow, and every configuration is held against the same ones. */
function once(data, what, compute) {
  const known = references.get(data) ?? references.set(data, new Map()).get(data);
  return known.get(what) ?? known.set(what, compute()).get(what);
}

export async function checkReduce(gpu, data, op, segment, start) {
  const [actual] = await resultOf(gpu, start, (upload) => [gpu.reduce(upload(data), op, { segment })]);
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

export async function checkScan(gpu, data, { exclusive = false, inPlace = false, start } = {}) {
  const [actual] = await resultOf(gpu, start, (upload) => {
    const x = upload(data);
    const separate = start === undefined ? undefined : upload(data.toReversed());
    return [gpu.scan(x, { exclusive, out: inPlace ? x : separate })];
  });
  const what = `scan of ${data.length} in a ${data.constructor.name}, ${JSON.stringify({ exclusive, inPlace })}`;
  const expected = once(data, what, () => scanOnHost(data, exclusive));
  assertSame(actual, expected, what);
}

/** Where each element of the sorted data comes from. Those past the count stay where they are. */
export function orderOnHost(data, { descending = false, segment = data.length, bits = 32, count = Infinity }) {
  const keys = bits === 32 ? data : data.map((key) => key % 2 ** bits);
  const segmentOf = (place) => Math.floor(place / segment);
  const compare = (a, b) =>
    segmentOf(a) - segmentOf(b) || (descending ? -1 : 1) * compareKeys(keys[a], keys[b]) || a - b;
  return once(data, JSON.stringify([descending, segment, bits, count]), () => {
    const order = new Uint32Array(data.length).map((_, index) => index);
    order.subarray(0, Math.min(count, data.length)).sort(compare);
    return order;
  });
}

const sortOptions = (upload, { descending, segment, bits, count }) => ({
  descending,
  segment,
  bits,
  count: count === undefined ? count : upload(Uint32Array.of(count)),
});

/** Compares bits, so NaNs must keep their payloads, and their order. */
export async function checkSort(gpu, data, options = {}) {
  const { withValues = true, start } = options;
  const places = once(data, "places", () => new Uint32Array(data.length).map((_, index) => index));
  const [keys, values] = await resultOf(gpu, start, (upload) => {
    const [keys, values] = [upload(data), upload(places)];
    gpu.sort(keys, { ...sortOptions(upload, options), values: withValues ? values : undefined });
    return [keys, values];
  });
  const what = `sort of ${data.length} in a ${data.constructor.name}, ${JSON.stringify(options)}`;
  const [order, bits] = [orderOnHost(data, options), wordsOf(data)];
  assertSame(
    wordsOf(keys),
    order.map((place) => bits[place]),
    `${what}: keys`,
  );
  assertSame(values, withValues ? order : places, `${what}: values`);
}

export async function checkArgsort(gpu, data, options = {}) {
  const [keys, places] = await resultOf(gpu, options.start, (upload) => {
    const keys = upload(data);
    return [keys, gpu.argsort(keys, sortOptions(upload, options))];
  });
  const what = `argsort of ${data.length} in a ${data.constructor.name}, ${JSON.stringify(options)}`;
  const expected = orderOnHost(data, options).map((place) => place % (options.segment ?? Infinity));
  assertSame(wordsOf(keys), wordsOf(data), `${what}: keys`);
  assertSame(places.subarray(0, options.count), expected.subarray(0, options.count), what);
}

/** Statements on `{ x, y, z }` that would leave `y` as it was, each with the code and the message of its error. */
export const MISTAKEN_STATEMENTS = [
  ["yy = 2 * x;", "compile", /column 1: `yy` is assigned, but is neither an argument/],
  ["z = x; if (i > 0u) { Y += x; }", "compile", /column 22: `Y` is assigned/],
  ["z = x; let to = &yy; *to = x;", "compile", /`yy` is assigned/],
  ["z = x; i++;", "compile", /`i` is assigned/],
  ["y == 2 * x;", "compile", /expected an assignment, found `==`/],
  ["z = x; y == 2 * x;", "compile", /column 10: expected an assignment/],
  ["z = x; y + 1 = x;", "compile", /expected an assignment, found `\+`/],
  ["z = x; y := x;", "compile", /expected an assignment/],
  ["z = x; store(y, x);", "compile", /expected an assignment/],
  ["z = x; for (var n = 0; n < 2; y + 1) {}", "compile", /expected an assignment/],
  ["2 * x", "compile", /expected a statement, found `2`/],
  ["y = 2 * x", "compile", /expected `;`/],
  ["z = 2 * x\n(y) = x;", "compile", /line 2, column 5: .*is a `;` missing/],
  ["let twice = 2 * x\ny += twice;", "compile", /is a `;` missing/],
  ["if (x > 0) y = x;", "compile", /expected `\{`/],
  ["let y = 2 * x;", "compile", /`let y` declares a local that hides the buffer/],
  ["z = x; var y = 2 * x;", "compile", /`var y` declares/],
  ["z = x; var y = x; y *= 2;", "compile", /`var y` declares/],
  ["z = x; var<function> y = x;", "compile", /`var y` declares/],
  ["z = x; if (x > 0) { let y = 1.0; } else { let y = 2.0; }", "compile", /`let y` declares/],
  ["var y = y; y *= 2;", "invalid-argument", /assign none/],
  ["let twice = 2 * x;", "invalid-argument", /assign none of the buffers: x, y, z/],
  ["y = f32(sluice_words[0].x);", "compile", /`sluice_words` is neither an argument/],
];

/** The elements that a workgroup of the one-pass scan takes. */
export const ONE_PASS_BLOCK = 6656;
