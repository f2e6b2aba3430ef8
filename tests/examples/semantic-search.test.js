// The semantic search page, on a stand-in for its model. tests/model has the real one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { checkNear } from "../../bench/work/check.js";
import { CORS, openPage } from "./semantic-search/page.js";
import {
  config,
  expectedEmbedding,
  expectedMatches,
  files,
  sentenceOf,
  writeFolder,
} from "./semantic-search/stand-in.js";

const WEIGHTS = "model.safetensors";
const withConfig = (changes) => ({ ...files, "config.json": JSON.stringify({ ...config, ...changes }) });
const halfOf = (bytes) => bytes.subarray(0, bytes.length >> 1);

/** What is served in each folder. */
const MODELS = {
  whole: files,
  interrupted: files,
  paused: files,
  truncated: { ...files, [WEIGHTS]: halfOf(files[WEIGHTS]) },
  empty: { ...files, [WEIGHTS]: "" },
  pointer: { ...files, [WEIGHTS]: "version https://git-lfs.github.com/spec/v1\n" },
  gpt: withConfig({ model_type: "gpt2" }),
  deeper: withConfig({ num_hidden_layers: 3 }),
  wider: withConfig({ intermediate_size: 128 }),
};

let resumeDownload;
const server = createServer((request, response) => {
  const [, folder, name] = request.url.split("/");
  const content = MODELS[folder]?.[name];
  if (content === undefined) return void response.writeHead(404, CORS).end();
  response.writeHead(200, { ...CORS, "Content-Length": Buffer.byteLength(content) });
  if (name !== WEIGHTS || !["interrupted", "paused"].includes(folder)) return void response.end(content);
  resumeDownload = () => response.end(content.subarray(halfOf(content).length));
  response.write(halfOf(content), () => folder === "interrupted" && response.destroy());
});
await once(server.listen(0, "127.0.0.1"), "listening");
const urlOf = (folder) => `http://127.0.0.1:${server.address().port}/${folder}`;

const folders = mkdtempSync(join(tmpdir(), "sluice-models-"));
const app = await openPage();
after(async () => {
  await app.close();
  server.close().closeAllConnections();
  rmSync(folders, { recursive: true });
});

const READY = { status: "The model is ready.", error: "", matches: [] };
const DOCUMENTS = ["The cat sat on the mat.", "a dog ran", "A bird flew under the roof", sentenceOf(20, 3)];

/** @param {string} query @param {string[]} documents */
async function assertFinds(query, documents) {
  const { error, matches } = await app.search(query, documents);
  const expected = expectedMatches(documents, query);
  assert.equal(error, "");
  assert.deepEqual(...[matches, expected].map((list) => list.map(({ text }) => text)));
  checkNear(...[matches, expected].map((list) => list.map(({ score }) => score)), 6e-4);
}

test("a search before a model is loaded says so", async () => {
  assert.equal((await app.search("cat")).error, "Load a model first.");
});

test("a download shows its progress", async () => {
  const outcome = app.download(urlOf("paused"));
  await app.page.waitForFunction(() => {
    const { hidden, value } = document.querySelector("progress");
    return !hidden && value > 0 && value <= 0.5;
  });
  resumeDownload();
  assert.deepEqual(await outcome, READY);
});

test("padded batches give what a reference does, and copy no view", async () => {
  // These are padded to 16, 32 and 48 tokens, and the last text is too long.
  const groups = [
    [0, 14, 5],
    [15, 1, 30],
    [2, 46, 31, 200],
  ].map((group) => group.map((words) => sentenceOf(words, words)));
  const { results, viewCopies } = await app.embedGroups(urlOf("whole"), groups);
  groups.flat().forEach((text, index) => checkNear(results[index].embedding, expectedEmbedding(text), 1e-5));
  assert.equal(viewCopies, 0);
});

test("queries of any length find the best documents, also after those change", async () => {
  assert.deepEqual(await app.download(`${urlOf("whole")}/`), READY);
  for (const query of ["the dog ran under a tree", "cat", sentenceOf(200, 1)]) await assertFinds(query, DOCUMENTS);
  await assertFinds(
    "bird on a roof",
    Array.from({ length: 19 }, (_, index) => sentenceOf(1 + index, index)),
  );
  assert.equal((await app.search("cat", ["", " "])).error, "There are no documents to search.");
  await assertFinds("cat", ["dog"]);
});

test("a document's markup is shown as text", async () => {
  await assertFinds("<i>cat</i>", ["<b>cat</b> &amp; <img>"]);
  assert.equal(await app.page.locator("ol li *").count(), 0);
});

test("a model that cannot be loaded is reported, and the one before works on", async () => {
  assert.deepEqual(await app.download(urlOf("whole")), READY);
  const errors = {
    missing: /^Could not load config.json: the server answered 404$/,
    interrupted: /^Could not load model.safetensors: /,
    truncated: /^Could not load model.safetensors: it is cut short, at \d+ of \d+ bytes$/,
    empty: /not a safetensors file/,
    pointer: /not a safetensors file/,
    gpt: /^Could not load config.json: this is not a BERT model$/,
    deeper: /no F32 tensor named encoder.layer.2/,
    wider: /intermediate.dense.weight has 8192 numbers, and not 16384/,
  };
  for (const [folder, error] of Object.entries(errors)) assert.match((await app.download(urlOf(folder))).error, error);
  await assertFinds("cat", DOCUMENTS);
});

test("a folder can be chosen, also after a wrong one", async () => {
  await app.page.reload();
  writeFolder(join(folders, "model"), { "1_Pooling/config.json": "{}", ...files, "onnx/config.json": "{}" });
  assert.equal((await app.choose(folders)).error, "Could not load config.json: the folder has no such file");
  assert.deepEqual(await app.choose(join(folders, "model")), READY);
  await assertFinds("cat", DOCUMENTS);
});
