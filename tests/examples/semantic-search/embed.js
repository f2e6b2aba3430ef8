// Runs in the page, to reach the embeddings that it does not show.
import { createRuntime } from "sluice-gpu";
import { loadModel } from "../../../examples/semantic-search/model.js";
import { embedAll } from "../../../examples/semantic-search/search.js";

/**
 * The token ids and the embedding of each text. A group's texts are padded to one length.
 * @param {string} url @param {string[][]} groups
 */
export async function embedGroups(url, groups) {
  const gpu = await createRuntime();
  try {
    const model = await loadModel(gpu, url);
    const results = [];
    for (const texts of groups) {
      const vectors = await (await embedAll(gpu, model, texts)).read();
      const rowOf = (index) => [...vectors.subarray(index * model.width, (index + 1) * model.width)];
      results.push(...texts.map((text, index) => ({ ids: model.tokenize(text), embedding: rowOf(index) })));
    }
    return { results, viewCopies: gpu.stats().viewCopies };
  } finally {
    gpu.dispose();
  }
}
