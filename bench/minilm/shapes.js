// The passes that the suites measure: the model's depth and vocabulary, and a batch of sentences.

/** @typedef {{ layers: number, vocabulary: number, sentences: number, tokens: number }} Shape */

/** @returns {{ label: string, shape: Shape }[]} */
const passesOf = (model, batches) =>
  batches.map(([sentences, tokens]) => ({
    label: `MiniLM ${sentences} × ${tokens}`,
    shape: { ...model, sentences, tokens },
  }));

/** One short sentence, and then a batch. */
export const FULL_PASSES = passesOf({ layers: 6, vocabulary: 30_522 }, [
  [1, 16],
  [32, 128],
]);

/** From 32 tokens on, ORT's fused attention needs subgroups of at least 8, and SwiftShader's have 4. */
export const SMALL_PASSES = passesOf({ layers: 1, vocabulary: 100 }, [
  [1, 16],
  [2, 16],
]);
