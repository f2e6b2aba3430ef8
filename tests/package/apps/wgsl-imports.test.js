// Apps that import a `.wgsl` file, with each set-up that the manual shows.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { runIn, writeFiles } from "../support/app.js";
import { reportOf } from "../support/browser.js";
import { sluiceGpu } from "../support/command.js";
import { COMPILERS, compileErrors } from "../support/compilers.js";
import { SAXPY_RESULT, importedSaxpyFiles } from "../support/saxpy.js";
import { createAppWithTools, importTool, toolPath } from "../support/tools.js";

/** That a wrong argument is found shows that the types came from the file. */
function assertTypeChecks(app, files) {
  writeFiles(app, { "wrong.js": files["saxpy.js"].replace("{ a: 2", "{ alpha: 2") });
  for (const compiler of COMPILERS) {
    const errors = compileErrors(app, compiler, ["saxpy.js", "wrong.js"]);
    assert.deepEqual(
      errors.map(({ file, message }) => [file, message.includes("'alpha'")]),
      [["wrong.js", true]],
    );
  }
}

for (const vite of ["vite-7", "vite"]) {
  test(`${vite} builds with the plugin, for a page and for a worker, and the app then type-checks`, async () => {
    const config = `import sluice from "sluice-gpu/vite";
      export default { plugins: [sluice()], build: { rollupOptions: { input: ["index.html", "worker.html"] } } };`;
    const files = { ...importedSaxpyFiles(), "vite.config.js": config };
    // An editor on Windows may save it so, which Vite's own loaders cannot read.
    files["saxpy.wgsl"] = Buffer.from(`\ufeff${files["saxpy.wgsl"].replaceAll("\n", "\r\n")}`, "utf16le");
    const app = createAppWithTools({ files });
    assert.equal(runIn(app, process.execPath, [toolPath(`${vite}/bin/vite.js`), "build"]).stderr, "");
    assert.deepEqual(await reportOf(join(app, "dist")), SAXPY_RESULT);
    assert.deepEqual(await reportOf(join(app, "dist"), "worker.html"), SAXPY_RESULT);
    assertTypeChecks(app, files);
  });
}

test("the plugin's own types fit Vite's", () => {
  const config = `import sluice from "sluice-gpu/vite";
    import { defineConfig } from "vite";
    export default defineConfig({ plugins: [sluice()] });`;
  const app = createAppWithTools({ files: { "vite.config.ts": config } });
  for (const compiler of COMPILERS) {
    const options = { module: "nodenext", moduleResolution: "nodenext", skipLibCheck: true };
    assert.deepEqual(compileErrors(app, compiler, ["vite.config.ts"], options), []);
  }
});

test("esbuild imports it with its text loader, and the command gives the types", async () => {
  const files = importedSaxpyFiles("sluice-gpu/inline");
  const app = createAppWithTools({ files: { ...files, "out/index.html": files["index.html"] } });
  assert.equal(sluiceGpu(app, "types", ".").status, 0);
  assertTypeChecks(app, files);
  runIn(app, toolPath(".bin/esbuild"), ["main.js", "--bundle", "--outdir=out", "--loader:.wgsl=text"]);
  assert.deepEqual(await reportOf(join(app, "out")), SAXPY_RESULT);
});

test("webpack imports it as a source asset", async () => {
  const { default: webpack } = await importTool("webpack");
  const page = '<!doctype html><script src="main.js"></script>';
  const context = createAppWithTools({ files: { ...importedSaxpyFiles(), "dist/index.html": page } });
  const [output, module] = [{ path: join(context, "dist") }, { rules: [{ test: /\.wgsl$/, type: "asset/source" }] }];
  await promisify(webpack)({ mode: "development", context, entry: "./main.js", output, module });
  assert.deepEqual(await reportOf(output.path), SAXPY_RESULT);
});
