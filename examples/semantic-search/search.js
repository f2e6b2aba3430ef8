// The documents are embedded once, and stay on the GPU. A query is then one captured graph, from its token ids to the
// best matches.
import { createBatch, paddedLength } from "./batch.js";

/** @import { Runtime } from "sluice-gpu" */
/** @import { Model } from "./model.js" */

const BATCH_SIZE = 16;
const MATCHES = 5;

/**
 * Gives a buffer with a unit vector for each text.
 * @param {Runtime} gpu @param {Model} model @param {string[]} texts
 * @param {(done: number, total: number) => void} [onProgress]
 */
export async function embedAll(gpu, model, texts, onProgress) {
  const vectors = gpu.empty("f32", texts.length * model.width);
  for (let first = 0; first < texts.length; first += BATCH_SIZE) {
    const idLists = texts.slice(first, first + BATCH_SIZE).map(model.tokenize);
    gpu.scope(() => {
      const batch = createBatch(gpu, idLists.length, Math.max(...idLists.map((ids) => ids.length)));
      batch.write(idLists);
      vectors.copyFrom(model.encode(batch), first * model.width);
    });
    // The next batch is tokenised while the GPU runs this one, but no more than that piles up.
    await gpu.throttle();
    onProgress?.(first, texts.length);
  }
  await gpu.sync();
  return vectors;
}

/**
 * @param {Runtime} gpu @param {Model} model @param {string[]} documents
 * @param {(done: number, total: number) => void} [onProgress]
 */
export async function createIndex(gpu, model, documents, onProgress) {
  if (documents.length === 0) throw new Error("There are no documents to search.");
  const vectors = await embedAll(gpu, model, documents, onProgress);

  /** @param {number} tokens */
  function captureQuery(tokens) {
    const batch = createBatch(gpu, 1, tokens);
    const graph = gpu.capture(() => {
      // The product of two unit vectors is their cosine.
      const shape = { m: 1, n: documents.length, k: model.width, transposeB: true };
      const scores = gpu.gemm(model.encode(batch), vectors, shape);
      return gpu.topK(scores, Math.min(MATCHES, documents.length));
    });
    return { batch, graph };
  }

  // A graph's shapes are fixed, so each padded length has its own.
  /** @type {Map<number, ReturnType<typeof captureQuery>>} */
  const queries = new Map();

  return {
    /** @param {string} query @returns {Promise<{ text: string, score: number }[]>} */
    async search(query) {
      const ids = model.tokenize(query);
      const tokens = paddedLength(ids.length);
      if (!queries.has(tokens)) queries.set(tokens, captureQuery(tokens));
      const { batch, graph } = queries.get(tokens);

      batch.write([ids]);
      graph.launch();
      const [rows, scores] = await Promise.all([graph.result.indices.read(), graph.result.values.read()]);
      return Array.from(rows, (row, rank) => ({ text: documents[row], score: scores[rank] }));
    },

    dispose() {
      for (const { batch, graph } of queries.values()) [graph, batch.ids, batch.lengths].forEach((it) => it.dispose());
      vectors.dispose();
    },
  };
}
