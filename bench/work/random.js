const firstState = (seed) => Math.imul(seed, 0x9e3779b1) | 1;

function nextState(state) {
  state ^= state << 13;
  state ^= state >>> 17;
  return state ^ (state << 5);
}

/** Numbers in (0, 1) from xorshift32, so that every contender gets the same data. @param {number} seed */
export function seededRandom(seed) {
  let state = firstState(seed);
  return () => {
    state = nextState(state);
    return (state >>> 0) / 2 ** 32;
  };
}

/** @param {number} length @param {number} seed @param {(unit: number) => number} shape */
export function randomArray(length, seed, shape, ArrayType = Float32Array) {
  const random = seededRandom(seed);
  const array = new ArrayType(length);
  for (let i = 0; i < length; i++) array[i] = shape(random());
  return array;
}

/** Four at a time, as a large matrix of weights has a hundred million. @param {number} length @param {number} seed */
export function randomBytes(length, seed) {
  const words = new Int32Array(Math.ceil(length / 4));
  let state = firstState(seed);
  for (let i = 0; i < words.length; i++) words[i] = state = nextState(state);
  return new Uint8Array(words.buffer, 0, length);
}
