// Data for uploads, and streams that deliver it.
import { assert } from "chai";
import { assertSameBytes, seededRandom } from "./index.js";

export const MIB = 2 ** 20;

/** Seeded bytes, in which a misplaced piece shows. */
export function someBytes(length, seed = 1) {
  const random = seededRandom(seed);
  const words = new Uint32Array(Math.ceil(length / 4));
  for (let index = 0; index < words.length; index++) words[index] = random() * 2 ** 32;
  return new Uint8Array(words.buffer, 0, length);
}

export const assertBytes = async (buffer, expected) => assertSameBytes(await buffer.as("u8").read(), expected);

/**
 * A stream of `bytes`, whose `wasCancelled` says what became of it.
 * @param {object} options
 * @param {() => number} [options.chunkLength]
 * @param {(controller: ReadableStreamDefaultController) => unknown} [options.atEnd] By default it closes the stream.
 */
export function streamOf(bytes, { chunkLength = () => 300_001, atEnd = (controller) => controller.close() } = {}) {
  let sent = 0;
  const source = {
    pull(controller) {
      if (sent >= bytes.length) return atEnd(controller);
      controller.enqueue(bytes.subarray(sent, (sent += chunkLength())));
    },
    cancel: () => void (stream.wasCancelled = true),
  };
  const stream = Object.assign(new ReadableStream(source, { highWaterMark: 0 }), { wasCancelled: false });
  return stream;
}

/** It delivers `bytes`, resolves `stalled`, and then waits until `finish` is called. */
export function stallingStream(bytes) {
  let announce, finish;
  const stalled = new Promise((resolve) => (announce = resolve));
  const finished = new Promise((resolve) => (finish = resolve));
  const atEnd = (controller) => (announce(), finished.then(() => controller.close()));
  return { stream: streamOf(bytes, { atEnd }), stalled, finish };
}

export const responseOf = (body, contentLength) => new Response(body, { headers: { "Content-Length": contentLength } });

export function assertNothingAllocated(gpu) {
  gpu.trim();
  assert.include(gpu.stats(), { handles: 0, bytesInUse: 0, bytesReserved: 0 });
}
