// Steps that begin loads, which then go on beside the rest of the program.
import { assert } from "chai";
import { seededRandom } from "../index.js";
import { MIB, responseOf, someBytes, streamOf } from "../sources.js";
import { someLayout } from "./buffers.js";
import { Memory } from "./model.js";

const MOST_LOADS = 4;
/** More than two of the pieces that a load uploads, and not whole words. */
const LARGE_BYTES = 4 * MIB + 1001;
let largeData;

/** Gives a source of `bytes`, and the options that go with it. */
function someSource(program, bytes, length) {
  // The stream has a generator of its own, so that the program's choices do not depend on when it is pulled.
  const random = seededRandom(program.below(2 ** 32));
  const stream = () => streamOf(bytes, { chunkLength: () => 1 + Math.floor((random() * bytes.length) / 3) });
  const hint = program.pick([bytes.length, bytes.length + 8, bytes.length >> 1]);
  return program.pick([
    () => [bytes],
    () => [stream()],
    () => [stream(), { length }],
    () => [responseOf(stream(), hint)],
  ])();
}

function begin(program, bytes, dtype, length) {
  if (program.loads.length >= MOST_LOADS) return false;
  const [source, options] = someSource(program, bytes, length);
  const loaded = program.gpu.load(source, dtype, options);
  loaded.catch(() => {});
  program.loads.push({ loaded, bytes });
}

function load(program) {
  const { dtype, byteLength, length } = someLayout(program);
  return begin(program, program.someBytes(byteLength), dtype, length);
}

function loadLarge(program) {
  if (program.taken.has("loadLarge")) return false;
  return begin(program, (largeData ??= someBytes(LARGE_BYTES)), "u8", LARGE_BYTES);
}

/** It has taken memory by the time that it fails. */
function loadTooFew(program) {
  const { dtype, byteLength, length } = someLayout(program);
  const loaded = program.gpu.load(streamOf(program.someBytes(byteLength)), dtype, { length: length + 1 });
  const onRejection = (error) => error.code === "invalid-argument" || program.excuse(error);
  program.check(loaded.then(() => assert.fail("a load took too few bytes"), onRejection));
}

/** Waits for the oldest load. A large buffer is only read, since other steps would be slow on it. */
export async function receiveLoad(program) {
  const { loaded, bytes } = program.loads.shift() ?? {};
  const handle = await loaded?.catch((error) => program.excuse(error));
  if (!handle) return;
  const memory = new Memory(bytes.length);
  memory.bytes.set(bytes);
  const owner = program.own(handle, memory.whole);
  if (bytes.length < LARGE_BYTES) return;
  program.read(owner);
  program.disposeOneOf([owner]);
}

export const loadSteps = {
  load: { weight: 2, take: load },
  loadLarge: { weight: 1, take: loadLarge },
  loadTooFew: { weight: 1, take: loadTooFew },
};
