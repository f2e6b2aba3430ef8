import { createRuntime } from "sluice-gpu";
import { randomEmbeddings } from "./embeddings.js";
import { createIndex } from "./search.js";

const DIMENSIONS = 384;
const query = new URLSearchParams(location.search);
const count = Number(query.get("count") ?? 200_000);

const gpu = await createRuntime(query.has("defaultLimits") ? { profile: "webgpu-default" } : {});
export const embeddings = randomEmbeddings(count, DIMENSIONS);
const index = createIndex(gpu, embeddings, DIMENSIONS);

/** @param {number} row */
async function showNearest(row) {
  const start = performance.now();
  const nearest = await index.nearest(embeddings.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS), 10);
  const ms = (performance.now() - start).toFixed(1);
  const texts = nearest.map(({ row, score }) => `row ${row}: ${score.toFixed(4)}`);
  document
    .querySelector("ol")
    .replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  document.querySelector("[role=status]").textContent =
    `Searched ${count.toLocaleString("en")} × ${DIMENSIONS} in ${ms} ms. Shards: ${index.shardCount}.`;
}

const form = document.querySelector("form");
form.row.max = count - 1;
form.onsubmit = (event) => {
  event.preventDefault();
  showNearest(form.row.valueAsNumber);
};
await showNearest(Math.min(form.row.valueAsNumber, count - 1));
form.querySelector("button").disabled = false;
