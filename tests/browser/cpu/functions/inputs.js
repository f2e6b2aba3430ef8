// The values that arguments take. A source has `edges`, which are all tried, and `draw`, which gives any other value.
import { range } from "../../../support/runtimes.js";
import { SCALARS } from "../scalars.js";
import { FLOATS } from "./intervals.js";

const MIXED_ROWS = 64;

export const among = (...edges) => ({ edges, draw: (random) => random.pick(edges) });
export const between = (low, high, ...edges) => ({
  edges: [low, high, ...edges],
  draw: (random) => random.between(low, high),
});

const INTEGERS = {
  edges: [0, 1, 2, 3, 7, 31, 32, 33, 255, 0x10000, 0x1000001, 2 ** 31 - 1, 2 ** 31, 2 ** 31 + 1, -129, -7, -2, -1],
  draw: (random) => (random.word() | 0) >> random.below(32),
};

function floats({ minNormal, max }) {
  const sizes = [0, minNormal / 4, minNormal, 0.5, 1, 1.5, 2.5, 3.7, 1000.25, max];
  return {
    edges: sizes.flatMap((size) => [size, -size]),
    draw: (random) => random.between(-1, 1) * 2 ** (random.below(12) - 4),
  };
}

const USUAL = { u32: INTEGERS, i32: INTEGERS, bool: among(0, 1), f32: floats(FLOATS.f32), f16: floats(FLOATS.f16) };

/**
 * Rows of arguments, each a list of components. Where all are scalars, the last two meet in every pair of their edges.
 * `parameters` have a `scalar`, the `paths` of their components, and perhaps a `source`.
 */
export function inputRows(parameters, random) {
  const sources = parameters.map(({ scalar, source }) => source ?? USUAL[scalar]);
  const any = (source) => (random.below(4) === 0 ? random.pick(source.edges) : source.draw(random));
  const mixedRow = () => parameters.map(({ paths }, place) => paths.map(() => any(sources[place])));
  const rows = range(MIXED_ROWS, mixedRow);
  if (parameters.every(({ paths }) => paths.length === 1)) {
    const extend = (tails, { edges }) => tails.flatMap((tail) => edges.map((edge) => [...tail, [edge]]));
    for (const tail of sources.slice(-2).reduce(extend, [[]])) rows.push([...mixedRow().slice(0, -2), ...tail]);
  }
  return rows.map((row) => row.map((values, place) => values.map(SCALARS[parameters[place].scalar].narrow)));
}
