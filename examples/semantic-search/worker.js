// Does the page's requests, one after another. Each message back is what the page should now show.
import { createRuntime } from "sluice-gpu";
import { loadModel } from "./model.js";
import { createIndex } from "./search.js";

/** The model with its runtime, and the index with the text that it was made from. */
let loaded;

/** @param {string} status @returns {(done: number, total: number) => void} */
const progressOf = (status) => (done, total) => postMessage({ status, progress: { done, total } });

/** @param {{ source: import("./model.js").Source }} request */
async function load({ source }) {
  const onProgress = progressOf("Loading the model…");
  onProgress(0, 0);
  // Each model has a runtime of its own, so one call frees all that it holds. A query is a short job that someone is
  // waiting for, which is what low latency is for.
  const gpu = await createRuntime({ latency: "low" });
  try {
    const model = await loadModel(gpu, source, onProgress);
    await gpu.sync();
    loaded?.gpu.dispose();
    loaded = { gpu, model };
  } catch (error) {
    gpu.dispose();
    throw error;
  }
  return { status: "The model is ready." };
}

/** @param {{ text: string, query: string }} request `text` has a document on each line */
async function search({ text, query }) {
  if (!loaded) throw new Error("Load a model first.");
  const documents = text.split("\n").filter((line) => line.trim());
  if (text !== loaded.text) {
    const index = await createIndex(loaded.gpu, loaded.model, documents, progressOf("Reading the documents…"));
    loaded.index?.dispose();
    Object.assign(loaded, { index, text });
  }
  const start = performance.now();
  const matches = await loaded.index.search(query);
  return { status: `Searched ${documents.length} documents in ${(performance.now() - start).toFixed(1)} ms.`, matches };
}

const ACTIONS = { load, search };
let previous = Promise.resolve();

addEventListener("message", ({ data: request }) => {
  previous = previous
    .then(() => ACTIONS[request.action](request))
    .catch((error) => ({ error: error.message }))
    .then((view) => postMessage(view));
});
