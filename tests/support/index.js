// What the browser tests and the Node tests share.
import { assert } from "chai";
import { SluiceError } from "sluice-gpu";

/** A seeded generator of numbers in [0, 1). */
export function seededRandom(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

function checkError(error, code, pattern) {
  assert.instanceOf(error, SluiceError, `expected a SluiceError, got ${error?.stack ?? error}`);
  assert.equal(error.code, code, error.message);
  if (pattern) assert.match(error.message, pattern);
  return error;
}

/** Asserts that `call` throws a SluiceError with this code, and returns it. */
export function assertThrows(call, code, pattern) {
  try {
    call();
  } catch (error) {
    return checkError(error, code, pattern);
  }
  assert.fail(`expected "${code}", but nothing was thrown`);
}

/** Asserts that `promise` rejects with a SluiceError with this code, and returns it. */
export function assertRejects(promise, code, pattern) {
  return promise.then(
    () => assert.fail(`expected "${code}", but the promise resolved`),
    (error) => checkError(error, code, pattern),
  );
}

export async function assertContents(buffer, expected) {
  assert.deepEqual([...(await buffer.read())], [...expected]);
}

/** Unlike `deepEqual`, this is quick on large arrays, and says where they differ. */
export function assertSameBytes(actual, expected, what = "bytes") {
  assert.equal(actual.length, expected.length, what);
  let place = 0;
  while (place < actual.length && actual[place] === expected[place]) place++;
  assert.equal(place, actual.length, `${what}: byte ${place} is ${actual[place]}, not ${expected[place]}`);
}
