import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { createIndex } from "../../../examples/search/search.js";
import { check } from "./support.js";

const DIMENSIONS = 384;

/** @param {{ row: number, score: number }[]} found @param {Float32Array} embeddings @param {number} queryRow */
function assertNearest(found, embeddings, queryRow) {
  const scores = Float64Array.from({ length: embeddings.length / DIMENSIONS }, (_, row) => {
    let sum = 0;
    for (let at = 0; at < DIMENSIONS; at++)
      sum += embeddings[row * DIMENSIONS + at] * embeddings[queryRow * DIMENSIONS + at];
    return sum;
  });
  const best = scores.toSorted().reverse();
  assert.equal(new Set(found.map(({ row }) => row)).size, 10);
  assert.equal(found[0].row, queryRow);
  // By score, because rounding may swap two rows that nearly tie.
  for (const [rank, { row, score }] of found.entries()) {
    assert.closeTo(scores[row], best[rank], 1e-5, `the row at rank ${rank}`);
    assert.closeTo(score, best[rank], 1e-4, `the score at rank ${rank}`);
  }
}

check(async () => {
  const { embeddings } = await import("../../../examples/search/main.js");
  const shown = [...document.querySelectorAll("li")].map((item) => item.textContent.match(/[\d.]+/g).map(Number));
  assertNearest(
    shown.map(([row, score]) => ({ row, score })),
    embeddings,
    42,
  );

  // A limit that cuts this many embeddings as the default one cuts 200,000.
  const maxStorageBufferBindingSize = 4 * Math.floor(0.437 * embeddings.length);
  const gpu = await createRuntime({ profile: { maxStorageBufferBindingSize } });
  const index = createIndex(gpu, embeddings, DIMENSIONS);
  assert.equal(index.shardCount, 3);
  const found = await index.nearest(embeddings.subarray(-DIMENSIONS), 10);
  assertNearest(found, embeddings, embeddings.length / DIMENSIONS - 1);
  assert.equal(gpu.stats().handles, 3, "a search leaves only the shards");
});
