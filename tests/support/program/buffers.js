// Steps that make, change and read buffers.
import { assertThrows } from "../index.js";
import { range } from "../runtimes.js";
import { overwrite, partOf } from "./model.js";

/** f16 is read as its bits, and written as `HALVES`. */
const ARRAYS = {
  ...{ f32: Float32Array, i32: Int32Array, u32: Uint32Array, f16: Uint16Array },
  ...{ i16: Int16Array, u16: Uint16Array, i8: Int8Array, u8: Uint8Array },
};
const HALVES = new Map([
  [0, 0],
  [1, 0x3c00],
  [-2.5, 0xc100],
  [65504, 0x7bff],
]);
/** Few sizes, so that buffers are recycled, on both sides of each size at which the runtime changes its method. */
export const BYTES = [0, 4, 12, 256, 260, 1024, 1500, 4096, 20_000];

export const someDtype = (program) => program.pick(Object.keys(ARRAYS));

const someNumber = (program, dtype) =>
  program.pick(dtype === "f16" ? [...HALVES.keys()] : [0, -1, 0.5, program.below(2 ** 33)]);

const bytesOf = (dtype, numbers) =>
  new Uint8Array(new ARRAYS[dtype](dtype === "f16" ? numbers.map((it) => HALVES.get(it)) : numbers).buffer);

/** What a new buffer might be. Its bytes need not be whole words. */
export function someLayout(program) {
  const dtype = someDtype(program);
  const size = ARRAYS[dtype].BYTES_PER_ELEMENT;
  const byteLength = program.pick(BYTES) + size * program.below(3);
  return { dtype, byteLength, length: byteLength / size };
}

export const viewOf = (owner, start, size, dtype) => ({
  ...partOf(owner, start, size),
  handle: owner.handle.as("u8").view(start, size).as(dtype),
});

/** Part of some buffer, as any dtype. It ends on a word, or with its allocation. */
export function someView(program, dtype = someDtype(program), mostBytes = Infinity) {
  const owner = program.pick(program.buffers);
  const { length } = owner.bytes;
  const words = Math.floor(length / 4);
  const start = 4 * program.pick([0, program.below(words + 1), 64 * program.below(words / 64)]);
  let size = Math.min(length - start, mostBytes);
  if (size % ARRAYS[dtype].BYTES_PER_ELEMENT > 0 || size < length - start) size -= size % 4;
  if (program.chance(0.4)) size = 4 * program.below(size / 4);
  return viewOf(owner, start, size, dtype);
}

function create(program) {
  const { dtype, byteLength, length } = someLayout(program);
  if (program.chance(0.4)) return program.ownNew(program.gpu.zeros(dtype, length), new Uint8Array(byteLength));
  const bytes = program.someBytes(byteLength);
  program.ownNew(program.gpu.fromBytes(bytes, dtype), bytes);
}

function clone(program) {
  const view = someView(program);
  program.own(view.handle.clone(), view);
}

function write(program) {
  const view = someView(program);
  const { dtype, length } = view.handle;
  const offset = 4 * program.below(length / 4);
  const numbers = range(length - offset, () => someNumber(program, dtype));
  view.handle.write(numbers, offset);
  const bytes = bytesOf(dtype, numbers);
  program.apply(() => overwrite(partOf(view, view.bytes.length - bytes.length, bytes.length), { bytes }));
}

function fill(program) {
  const view = someView(program);
  const { dtype, length } = view.handle;
  const value = someNumber(program, dtype);
  view.handle.fill(value);
  const bytes = bytesOf(dtype, Array(length).fill(value));
  program.apply(() => overwrite(view, { bytes }));
}

function copy(program) {
  const to = someView(program);
  const from = someView(program, to.handle.dtype, to.bytes.length);
  const call = () => to.handle.copyFrom(from.handle);
  if (from.bytes.length % 4 > 0 && from.bytes.length < to.bytes.length) {
    return assertThrows(call, "invalid-argument", /split/);
  }
  call();
  program.apply(() => overwrite(to, from));
}

export const bufferSteps = {
  create: { weight: 10, take: create },
  clone: { weight: 3, take: clone },
  dispose: { weight: 8, take: (program) => program.disposeOneOf(program.owners) },
  write: { weight: 8, take: write },
  fill: { weight: 8, take: fill },
  copy: { weight: 8, take: copy },
  read: { weight: 5, take: (program) => program.read(someView(program)), isRefusedInBody: true },
  submit: { weight: 1, take: (program) => program.gpu[program.pick(["flush", "trim"])]() },
};
