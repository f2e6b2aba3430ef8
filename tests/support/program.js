// Random programs of buffer operations, played on a runtime and on plain bytes side by side.
import { assert } from "chai";
import { assertThrows, seededRandom } from "./index.js";
import { MIX, STAND_INS } from "./kernels.js";
import { range } from "./runtimes.js";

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
const BYTES = [0, 4, 12, 256, 260, 1024, 1500, 4096, 20_000];
const MOST_HANDLES = 12;

/** Each `slice` is a `buffer` and the `bytes` that it should hold. */
class Program {
  owners = [];
  reads = [];

  constructor(gpu, seed) {
    this.gpu = gpu;
    this.random = seededRandom(seed);
  }

  below = (count) => Math.floor(this.random() * count);
  pick = (items) => items[this.below(items.length)];
  number = (dtype) => this.pick(dtype === "f16" ? [...HALVES.keys()] : [0, -1, 0.5, this.below(2 ** 33)]);

  bytesOf(dtype, numbers) {
    return new Uint8Array(new ARRAYS[dtype](dtype === "f16" ? numbers.map((it) => HALVES.get(it)) : numbers).buffer);
  }

  /** Part of some owner, as any dtype. It ends on a word, or with its allocation. */
  slice(wanted = this.pick(Object.keys(ARRAYS)), mostBytes = Infinity) {
    const { buffer, bytes } = this.pick(this.owners);
    const words = Math.floor(bytes.length / 4);
    const start = 4 * this.pick([0, this.below(words + 1), 64 * this.below(words / 64)]);
    let size = Math.min(bytes.length - start, mostBytes);
    if (size % ARRAYS[wanted].BYTES_PER_ELEMENT > 0 || size < bytes.length - start) size -= size % 4;
    if (this.random() < 0.4) size = 4 * this.below(size / 4);
    return { buffer: buffer.as("u8").view(start, size).as(wanted), bytes: bytes.subarray(start, start + size) };
  }

  create() {
    const dtype = this.pick(Object.keys(ARRAYS));
    const size = ARRAYS[dtype].BYTES_PER_ELEMENT;
    const length = (this.pick(BYTES) + size * this.below(3)) / size;
    if (this.random() < 0.4) {
      this.owners.push({ buffer: this.gpu.zeros(dtype, length), bytes: new Uint8Array(length * size) });
    } else {
      const bytes = new Uint8Array(length * size).map(() => this.below(256));
      this.owners.push({ buffer: this.gpu.fromBytes(bytes, dtype), bytes });
    }
  }

  clone() {
    const { buffer, bytes } = this.slice();
    this.owners.push({ buffer: buffer.clone(), bytes });
  }

  dispose() {
    this.owners.splice(this.below(this.owners.length), 1)[0].buffer.dispose();
  }

  write() {
    const { buffer, bytes } = this.slice();
    const offset = 4 * this.below(buffer.length / 4);
    const numbers = range(buffer.length - offset, () => this.number(buffer.dtype));
    buffer.write(numbers, offset);
    bytes.set(this.bytesOf(buffer.dtype, numbers), offset * ARRAYS[buffer.dtype].BYTES_PER_ELEMENT);
  }

  fill() {
    const { buffer, bytes } = this.slice();
    const value = this.number(buffer.dtype);
    buffer.fill(value);
    bytes.set(this.bytesOf(buffer.dtype, Array(buffer.length).fill(value)));
  }

  copy() {
    const to = this.slice();
    const from = this.slice(to.buffer.dtype, to.bytes.length);
    const copy = () => to.buffer.copyFrom(from.buffer);
    if (from.bytes.length % 4 > 0 && from.bytes.length < to.bytes.length) {
      assertThrows(copy, "invalid-argument", /split/);
    } else {
      copy();
      to.bytes.set(from.bytes);
    }
  }

  launch() {
    const [src, dst, k] = [this.slice("u32"), this.slice("u32"), this.below(1000)];
    const groups = Math.ceil(dst.buffer.length / 64);
    const counts = this.random() < 0.2 && groups > 0 ? this.gpu.from([groups, 1, 1], "u32") : undefined;
    const grid = counts ? { indirectWorkgroups: counts } : { threads: dst.buffer.length };
    const launch = () => this.gpu.kernel(MIX).launch({ k, src: src.buffer, dst: dst.buffer }, grid);
    const [from, to] = [src, dst].map(({ bytes }) => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
    const end = (words) => words.byteOffset + words.byteLength;
    if (from.length === 0 && to.length > 0) {
      assertThrows(launch, "invalid-argument", /at least/);
    } else if (from.buffer === to.buffer && Math.max(from.byteOffset, to.byteOffset) < Math.min(end(from), end(to))) {
      assertThrows(launch, "aliasing");
    } else {
      launch();
      STAND_INS.mix_words({ k, src: from, dst: to }, [groups]);
    }
    counts?.dispose();
  }

  read({ buffer, bytes } = this.slice()) {
    const [expected, number] = [bytes.slice(), this.reads.length];
    const check = (actual) => assert.equal(actual.join(), expected.join(), `read ${number}`);
    const checked = buffer.as("u8").read().then(check);
    // It is awaited later.
    checked.catch(() => {});
    this.reads.push(checked);
  }

  step() {
    if (this.owners.length < 2) return this.create();
    if (this.owners.length > MOST_HANDLES) return this.dispose();
    if (this.random() < 0.01) return this.gpu[this.pick(["flush", "trim"])]();
    const changes = ["create", "dispose", "write", "fill", "copy", "launch"];
    this[this.pick([...changes, ...changes, "launch", "clone", "read"])]();
  }

  /** Reads and disposes what is left. Resolves when every read has been checked. */
  finish() {
    for (const owner of this.owners.splice(0)) {
      this.read(owner);
      owner.buffer.dispose();
    }
    return Promise.all(this.reads);
  }
}

/** Plays all the steps before it returns. */
export function playAtOnce(gpu, seed, steps) {
  const program = new Program(gpu, seed);
  for (let step = 0; step < steps; step++) program.step();
  return program.finish();
}

/** Now and then waits, so that reads end and timers fire in between. */
export async function playWithPauses(gpu, seed, steps) {
  const program = new Program(gpu, seed);
  for (let step = 0; step < steps; step++) {
    program.step();
    if (program.random() < 0.01) await program.reads.at(-1);
  }
  await program.finish();
}
