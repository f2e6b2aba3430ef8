// gzip finds a repeat only within its window, and a near one costs less. So like functions are put side by side.

const WINDOW_BYTES = 32_000;
const PHRASE_BYTES = 6;
/** Below 1, so that a long function goes before a short one that is as well matched. */
const LENGTH_PENALTY = 0.8;

/** @typedef {{ index: number, bytes: number, phrases: Phrase[], scale: number, matched: number }} Body */
/** @typedef {{ users: Body[], inWindow: number }} Phrase */

/**
 * Greedily: next is the function with the largest share of its phrases in the window.
 * @param {Buffer[]} code @returns {number[]} each function's place
 */
export function placesBySimilarity(code) {
  const waiting = new Set(withPhrases(code));
  const places = code.map(() => 0);
  /** @type {Body[]} */
  const window = [];
  let windowBytes = 0;
  for (let place = 0; waiting.size > 0; place++) {
    const next = [...waiting].reduce((best, body) => (score(body) > score(best) ? body : best));
    waiting.delete(next);
    places[next.index] = place;
    window.push(next);
    windowBytes += count(next, 1);
    while (windowBytes > WINDOW_BYTES) windowBytes += count(window.shift(), -1);
  }
  return places;
}

/** @param {Body} body */
const score = ({ matched, scale }) => matched / scale;

/** A phrase that many functions have will be in the window anyway. @param {Phrase} phrase */
const weight = ({ users }) => (users.length > 1 ? 1 / Math.sqrt(users.length) : 0);

/** Counts a function into or out of the window. @param {Body} body @param {1 | -1} step @returns {number} bytes */
function count({ phrases, bytes }, step) {
  for (const phrase of phrases) {
    const wasInWindow = phrase.inWindow > 0;
    phrase.inWindow += step;
    if (wasInWindow && phrase.inWindow > 0) continue;
    const change = step * weight(phrase);
    for (const user of phrase.users) user.matched += change;
  }
  return step * bytes;
}

/** @param {Buffer[]} code @returns {Body[]} */
function withPhrases(code) {
  /** @type {Map<number, Phrase>} */
  const known = new Map();
  const bodies = code.map((bytes, index) => {
    /** @type {Body} */
    const body = { index, bytes: bytes.length, phrases: [], scale: 1, matched: 0 };
    for (let at = 0; at + PHRASE_BYTES <= bytes.length; at++) {
      const key = bytes.readUIntLE(at, PHRASE_BYTES);
      const phrase = known.get(key) ?? { users: [], inWindow: 0 };
      if (phrase.users.at(-1) === body) continue;
      known.set(key, phrase);
      phrase.users.push(body);
      body.phrases.push(phrase);
    }
    return body;
  });
  for (const body of bodies) {
    body.scale = body.phrases.reduce((sum, phrase) => sum + weight(phrase), 0.01) ** LENGTH_PENALTY;
  }
  return bodies;
}
