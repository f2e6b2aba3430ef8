// The encoder's input: sentences of token ids, padded to one length.

/** @typedef {ReturnType<typeof createBatch>} Batch */

/** The kernels take whole groups of 16 tokens, so they need no checks on bounds. @param {number} tokens */
export const paddedLength = (tokens) => 16 * Math.ceil(tokens / 16);

/**
 * The buffers can be written again, which is how a captured graph gets its next input.
 * @param {import("sluice-gpu").Runtime} gpu @param {number} sentences
 * @param {number} longest the most tokens that a sentence will have
 */
export function createBatch(gpu, sentences, longest) {
  const tokens = paddedLength(longest);
  const [ids, lengths] = [gpu.zeros("u32", sentences * tokens), gpu.zeros("u32", sentences)];
  return {
    sentences,
    tokens,
    ids,
    lengths,

    /** @param {number[][]} idLists the token ids of each sentence */
    write(idLists) {
      const padded = new Uint32Array(sentences * tokens);
      idLists.forEach((list, sentence) => padded.set(list, sentence * tokens));
      ids.write(padded);
      lengths.write(Uint32Array.from(idLists, (list) => list.length));
    },
  };
}
