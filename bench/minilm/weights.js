// Seeded weights and sentences in the shape of the sentence encoder all-MiniLM-L6-v2.
import { randomArray } from "../work/random.js";

export const HIDDEN = 384;
export const HEADS = 12;
export const HEAD_SIZE = HIDDEN / HEADS;
const INTERMEDIATE = 1536;
const MAX_POSITIONS = 512;

/** @typedef {{ layers: number, vocabulary: number, sentences: number, tokens: number }} Shape */

/**
 * A matrix has one row for each output.
 * @template [T=Float32Array]
 * @param {Shape} shape @param {(data: Float32Array) => T} [store] puts each array where it is needed
 */
export function makeWeights({ layers, vocabulary }, store = (data) => data) {
  let seed = 0;
  const around = (centre, length) => store(randomArray(length, ++seed, (unit) => centre + (unit - 0.5) / 10));
  const linear = (inputs, outputs) => ({ matrix: around(0, outputs * inputs), bias: around(0, outputs) });
  const norm = () => ({ gamma: around(1, HIDDEN), beta: around(0, HIDDEN) });
  return {
    words: around(0, vocabulary * HIDDEN),
    positions: around(0, MAX_POSITIONS * HIDDEN),
    tokenTypes: around(0, 2 * HIDDEN),
    norm: norm(),
    layers: Array.from({ length: layers }, () => ({
      queryKeyValue: linear(HIDDEN, 3 * HIDDEN),
      attentionOutput: linear(HIDDEN, HIDDEN),
      attentionNorm: norm(),
      expand: linear(HIDDEN, INTERMEDIATE),
      contract: linear(INTERMEDIATE, HIDDEN),
      outputNorm: norm(),
    })),
  };
}

/** Two sentences take turns, so that reading a neighbour's rows gives a wrong result. @param {Shape} shape */
export function makeSentences({ vocabulary, sentences, tokens }) {
  const sentence = (seed) => [...randomArray(tokens, seed, (unit) => unit * vocabulary, Uint32Array)];
  return Array.from({ length: sentences }, (_, index) => sentence(1 + (index % 2)));
}
