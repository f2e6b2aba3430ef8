import { seededRandom } from "../../support/index.js";

/** Seeded choices. */
export function chance(seed) {
  const fraction = seededRandom(seed);
  const below = (count) => Math.floor(fraction() * count);
  return {
    below,
    between: (low, high) => low + fraction() * (high - low),
    pick: (choices) => choices[below(choices.length)],
    word: () => below(2 ** 32),
    words: (length) => Uint32Array.from({ length }, () => below(2 ** 32)),
  };
}
