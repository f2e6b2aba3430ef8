import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reportAt, reportOf } from "../support/browser.js";
import { CPU_RESULTS, cpuFiles } from "../support/on-cpu.js";
import { SAXPY_RESULT, saxpyFiles } from "../support/saxpy.js";
import { createAppWithTools, importTool } from "../support/tools.js";

// Only Vite 8 keeps track of a wasm file when it pre-bundles a dependency.
for (const name of ["vite-7", "vite"]) {
  const vite = await importTool(name);
  const root = createAppWithTools({ files: { ...saxpyFiles(), ...cpuFiles() } });

  test(`Vite ${vite.version}: the dev server runs a kernel in the page and in a worker`, async (t) => {
    const server = await vite.createServer({ root, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
    t.after(() => server.close());
    const [url] = (await server.listen()).resolvedUrls.local;
    assert.deepEqual(await reportAt(url), SAXPY_RESULT);
    assert.deepEqual(await reportAt(`${url}worker.html`), SAXPY_RESULT);
    assert.deepEqual(await reportAt(`${url}cpu.html`), CPU_RESULTS);
    assert.ok(readdirSync(join(root, "node_modules/.vite/deps")).includes("sluice-gpu.js"), "it was pre-bundled");
  });

  test(`Vite ${vite.version}: a production build runs from a subfolder, and gives no warning`, async () => {
    const warnings = [];
    const warn = (/** @type {string} */ text) => warnings.push(text);
    await vite.build({
      root,
      base: "/dist/",
      logLevel: "warn",
      customLogger: { ...vite.createLogger("error"), warn, warnOnce: warn },
      build: {
        reportCompressedSize: false,
        rollupOptions: { input: ["index.html", "worker.html", "cpu.html"].map((page) => join(root, page)) },
      },
    });
    assert.deepEqual(warnings, []);
    assert.deepEqual(await reportOf(root, "dist/"), SAXPY_RESULT);
    assert.deepEqual(await reportOf(root, "dist/worker.html"), SAXPY_RESULT);
    assert.deepEqual(await reportOf(root, "dist/cpu.html"), CPU_RESULTS);
  });
}
