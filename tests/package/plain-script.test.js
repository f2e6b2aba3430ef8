import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, reportOf, SAXPY_RESULT, saxpyProgram } from "./app.js";

const DIST = "./node_modules/sluice-gpu/dist";

/** @param {string} entry */
const pageImporting = (entry) => `<!doctype html><script type="module">${saxpyProgram(`${DIST}/${entry}`)}</script>`;

test("the installed package runs a kernel from a plain module script", async (t) => {
  const app = createApp(t, { "index.html": pageImporting("index.js") });
  assert.deepEqual(await reportOf(app), SAXPY_RESULT);
});

test("the inline entry needs no wasm file", async (t) => {
  const app = createApp(t, { "index.html": pageImporting("inline.js") });
  rmSync(join(app, DIST, "sluice_bg.wasm"));
  assert.deepEqual(await reportOf(app), SAXPY_RESULT);
});
