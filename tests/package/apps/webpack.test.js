import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { reportOf } from "../support/browser.js";
import { CPU_RESULTS, cpuFiles } from "../support/on-cpu.js";
import { SAXPY_RESULT, saxpyFiles } from "../support/saxpy.js";
import { createAppWithTools, importTool } from "../support/tools.js";

const { default: webpack } = await importTool("webpack");

for (const mode of ["development", "production"]) {
  test(`webpack ${webpack.version}: a ${mode} build runs a kernel in the page and in a worker`, async () => {
    const pages = {
      "dist/index.html": '<!doctype html><script src="main.js"></script>',
      "dist/worker.html": '<!doctype html><script src="worker.js"></script>',
      "dist/cpu.html": '<!doctype html><script src="cpu.js"></script>',
    };
    const context = createAppWithTools({ files: { ...saxpyFiles(), ...cpuFiles(), ...pages } });
    const dist = join(context, "dist");
    const entry = { main: "./main.js", worker: "./with-worker.js", cpu: "./cpu-main.js" };
    const stats = await promisify(webpack)({ mode, context, entry, output: { path: dist } });

    const { errors, warnings } = stats.compilation;
    // Any file over 244 KiB gets a hint about its size.
    const complaints = [...errors, ...warnings].filter(({ name }) => !/OverSizeLimit|NoAsyncChunks/.test(name));
    assert.deepEqual(complaints.map(String), []);
    assert.deepEqual(await reportOf(dist), SAXPY_RESULT);
    assert.deepEqual(await reportOf(dist, "worker.html"), SAXPY_RESULT);
    assert.deepEqual(await reportOf(dist, "cpu.html"), CPU_RESULTS);

    const wasmFilesOf = (/** @type {string} */ name) =>
      [...stats.compilation.namedChunks.get(name).auxiliaryFiles].filter((file) => file.endsWith(".wasm"));
    assert.deepEqual([wasmFilesOf("main").length, wasmFilesOf("cpu").length], [1, 2]);
  });
}
