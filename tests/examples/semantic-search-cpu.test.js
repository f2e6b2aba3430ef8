// The semantic search example under the CPU backend's checks for races, stray indices and unwritten memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRuntime } from "sluice-gpu";
import { cpu } from "sluice-gpu/cpu";
import { checkNear } from "../../bench/work/check.js";
import { loadModel } from "../../examples/semantic-search/model.js";
import { createIndex } from "../../examples/semantic-search/search.js";
import { expectedMatches, files, sentenceOf } from "./semantic-search/stand-in.js";

test("the kernels have no fault, a repeated query creates nothing, and an index leaves nothing behind", async (t) => {
  const gpu = await createRuntime({ backend: cpu() });
  t.after(() => gpu.dispose());
  const model = await loadModel(
    gpu,
    Object.entries(files).map(([name, content]) => new File([content], name)),
  );
  const handlesOfModel = gpu.stats().handles;

  const documents = [sentenceOf(2), sentenceOf(20, 1)];
  const index = await createIndex(gpu, model, documents);
  const counts = [];
  for (const query of ["the cat", "a bird flew", "dog"]) {
    const scores = [await index.search(query), expectedMatches(documents, query)].map((matches) =>
      matches.map(({ score }) => score),
    );
    checkNear(...scores, 1e-5);
    const { buffersCreated, bindGroupsCreated, viewCopies } = gpu.stats();
    counts.push({ buffersCreated, bindGroupsCreated, viewCopies });
  }
  assert.deepEqual(counts[2], { ...counts[1], viewCopies: 0 });

  index.dispose();
  assert.equal(gpu.stats().handles, handlesOfModel);
});
