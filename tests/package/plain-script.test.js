import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, DIST } from "./support/app.js";
import { reportOf } from "./support/browser.js";
import { SAXPY_RESULT, saxpyFiles } from "./support/saxpy.js";

const app = createApp({ files: saxpyFiles(`./${DIST}/index.js`) });

test("a plain module script runs a kernel", async () => {
  assert.deepEqual(await reportOf(app), SAXPY_RESULT);
});

test("a module worker runs a kernel", async () => {
  assert.deepEqual(await reportOf(app, "worker.html"), SAXPY_RESULT);
});

test("the inline entry needs no wasm file", async () => {
  const inlined = createApp({ files: saxpyFiles(`./${DIST}/inline.js`) });
  rmSync(join(inlined, DIST, "sluice_bg.wasm"));
  assert.deepEqual(await reportOf(inlined), SAXPY_RESULT);
});
