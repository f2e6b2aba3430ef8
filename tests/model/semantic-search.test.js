// The semantic search example on the real all-MiniLM-L6-v2, against what sentence-transformers gives.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { checkNear } from "../../bench/work/check.js";
import { serveFolder } from "../../scripts/browser/server.js";
import { inCache } from "../../scripts/lib/paths.js";
import { CORS, openPage } from "../examples/semantic-search/page.js";

const FOLDER = inCache("models", "all-MiniLM-L6-v2");
const expected = JSON.parse(readFileSync(new URL("embeddings.json", import.meta.url), "utf8"));

/** A file gets its name only when it is whole, so a broken download is never taken from the cache. */
async function downloadOnce(hub, name) {
  const file = join(FOLDER, name);
  if (existsSync(file)) return;
  const response = await fetch(hub + name);
  assert.ok(response.ok, `${response.url} answered ${response.status}`);
  const partial = `${file}.${process.pid}.partial`;
  await writeFile(partial, response.body);
  renameSync(partial, file);
}

const app = await openPage();
const server = await serveFolder(FOLDER, { headers: CORS });
after(() => app.close().finally(server.close));

before(async () => {
  // The address is the page's own, so that a wrong one fails here.
  const hub = await app.page.inputValue("[name=url]");
  mkdirSync(FOLDER, { recursive: true });
  for (const name of ["config.json", "tokenizer.json", "model.safetensors"]) await downloadOnce(hub, name);
});

test("tokens and embeddings match, in padded batches and for text that is too long", async (t) => {
  // Padding takes time on a software GPU, so texts of about one length go together.
  const isBrief = ({ ids }) => ids.length <= 16;
  const groups = [expected.short.filter(isBrief), expected.short.filter((it) => !isBrief(it)), [expected.long]];
  const texts = groups.map((group) => group.map(({ text }) => text));
  const { results, viewCopies } = await app.embedGroups(server.url, texts);

  let worst = 0;
  for (const [index, { text, ids, embedding }] of groups.flat().entries()) {
    assert.deepEqual(results[index].ids, ids, text);
    checkNear(results[index].embedding, embedding, 1e-4);
    worst = Math.max(worst, ...embedding.map((value, at) => Math.abs(value - results[index].embedding[at])));
  }
  t.diagnostic(`the largest difference is ${worst.toExponential(1)}`);
  assert.equal(viewCopies, 0);
});

test("the page finds sentences that share no word with the query", async () => {
  assert.equal((await app.download(server.url)).error, "");
  const answers = {
    "My internet is not working": "Restart the router if the connection drops.",
    "how to bake bread": "Knead the dough, and let it rise for an hour.",
  };
  for (const [query, answer] of Object.entries(answers)) {
    const { error, matches } = await app.search(query);
    assert.deepEqual([error, matches[0]?.text], ["", answer]);
  }
});
