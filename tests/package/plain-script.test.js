import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, DIST, writeFiles } from "./support/app.js";
import { reportOf } from "./support/browser.js";
import { CPU_RESULTS, cpuFiles } from "./support/on-cpu.js";
import { SAXPY_RESULT, saxpyFiles } from "./support/saxpy.js";

const app = createApp({ files: saxpyFiles(`./${DIST}/index.js`) });

test("a plain module script runs a kernel", async () => {
  assert.deepEqual(await reportOf(app), SAXPY_RESULT);
});

test("a module worker runs a kernel", async () => {
  assert.deepEqual(await reportOf(app, "worker.html"), SAXPY_RESULT);
});

for (const entry of ["index.js", "inline.js"]) {
  test(`a page and a worker run the CPU backend beside ${entry}`, async () => {
    writeFiles(app, cpuFiles(`./${DIST}/${entry}`, `./${DIST}/cpu.js`));
    assert.deepEqual(await reportOf(app, "cpu.html"), CPU_RESULTS);
  });
}

test("the inline entry needs no wasm file, and nothing of the CPU backend", async () => {
  const inlined = createApp({ files: saxpyFiles(`./${DIST}/inline.js`) });
  for (const name of ["sluice_bg.wasm", "sluice_cpu_bg.wasm", "cpu.js"]) rmSync(join(inlined, DIST, name));
  assert.deepEqual(await reportOf(inlined), SAXPY_RESULT);
});
