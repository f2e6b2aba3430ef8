import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { createApp, DIST, writeFiles } from "./support/app.js";
import { reportOf } from "./support/browser.js";
import { CPU_RESULT, cpuFiles } from "./support/on-cpu.js";
import { pageWith, SAXPY_RESULT, saxpyFiles } from "./support/saxpy.js";

const app = createApp({ files: { "out/index.html": pageWith("./main.js") } });

/** @param {Record<string, string>} files @param {esbuild.BuildOptions} [options] */
async function bundleAndRun(files, options) {
  writeFiles(app, files);
  const bundling = { absWorkingDir: app, entryPoints: ["main.js"], outdir: "out", bundle: true };
  const { warnings } = await esbuild.build({ ...bundling, ...options });
  assert.deepEqual(warnings, []);
  return reportOf(join(app, "out"));
}

test("esbuild carries the inline entry, minified", async () => {
  assert.deepEqual(await bundleAndRun(saxpyFiles("sluice-gpu/inline"), { minify: true }), SAXPY_RESULT);
});

/** @param {string} entry */
function filesThatRequire(entry) {
  const files = saxpyFiles();
  const required = `const { createRuntime } = require("${entry}");`;
  return { ...files, "saxpy.js": files["saxpy.js"].replace(/^import .*/, required) };
}

test("a bundler's require takes the ES module", async () => {
  const stdin = { contents: 'require("sluice-gpu"); require("sluice-gpu/inline");', resolveDir: app };
  const { metafile } = await esbuild.build({ stdin, absWorkingDir: app, bundle: true, write: false, metafile: true });
  assert.deepEqual(Object.keys(metafile.inputs), [`${DIST}/index.js`, `${DIST}/inline.js`, "<stdin>"]);
});

test("the CommonJS build runs in a browser, for a bundler that does not set the condition `module`", async () => {
  assert.deepEqual(await bundleAndRun(filesThatRequire("sluice-gpu"), { conditions: [] }), SAXPY_RESULT);
});

for (const format of /** @type {const} */ (["iife", "esm"])) {
  test(`esbuild bundles the plain entry as ${format}, which then says what to do about its wasm`, async () => {
    const { code, message } = await bundleAndRun(saxpyFiles(), { format });
    assert.equal(code, "unavailable");
    assert.match(message, /import from "sluice-gpu\/inline"/);
  });
}

test("esbuild's file loader can host the wasm", async () => {
  const main = `
    import wasm from "sluice-gpu/sluice_bg.wasm";
    import { report } from "./report.js";
    import { saxpy } from "./saxpy.js";
    report(saxpy({ wasm }));`;
  const outcome = await bundleAndRun({ ...saxpyFiles(), "main.js": main }, { loader: { ".wasm": "file" } });
  assert.deepEqual(outcome, SAXPY_RESULT);
});

/** @param {string} preamble @param {string} options */
const cpuProgram = (preamble, options) => ({
  ...cpuFiles("sluice-gpu/inline"),
  "main.js": `${preamble}
    import { onCpu } from "./on-cpu.js";
    import { report } from "./report.js";
    report(onCpu(${options}));`,
});

test("esbuild's file loader can host the CPU backend's wasm", async () => {
  const files = cpuProgram('import wasm from "sluice-gpu/sluice_cpu_bg.wasm";', "{ wasm }");
  assert.deepEqual(await bundleAndRun(files, { loader: { ".wasm": "file" }, minify: true }), CPU_RESULT);
});

test("esbuild leaves the CPU backend's wasm behind, and the error then names the option for it", async () => {
  const { code, message } = await bundleAndRun(cpuProgram("", ""), { format: "esm" });
  assert.equal(code, "unavailable");
  assert.match(message, /sluice_cpu_bg\.wasm/);
  assert.match(message, /`wasm`|wasm:|\{ wasm/);
});

test("the CPU backend's CommonJS build carries its wasm to a browser", async () => {
  const files = cpuProgram("", "");
  files["on-cpu.js"] = files["on-cpu.js"].replace(/^import (.*) from (.*);/gm, "const $1 = require($2);");
  assert.deepEqual(await bundleAndRun(files, { conditions: [] }), CPU_RESULT);
});
