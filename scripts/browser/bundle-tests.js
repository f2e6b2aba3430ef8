import { copyFileSync, existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as esbuild from "esbuild";
import { Failure } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot, root } from "../lib/paths.js";
import { settings } from "../lib/settings.js";

/** Both names lead to one module, so that the hooks see the runtimes that the tests make. @type {esbuild.Plugin} */
const testingBuild = {
  name: "testing-build",
  setup(build) {
    build.onResolve({ filter: /^sluice-gpu(\/testing)?$/ }, () => ({ path: "./sluice.js", external: true }));
  },
};

/**
 * Makes a folder that any static server can run the tests from. Each test file and each `*.worker.js` keeps its
 * name there, so stacks are readable and `new URL("./x.worker.js", import.meta.url)` works.
 * @param {string[]} [names] test files, with or without their ending; default: all
 */
export async function bundleBrowserTests(names) {
  if (!existsSync(inRoot("build/testing/index.js"))) throw new Failure("nothing to test: run `npm run build` first");
  const tests = names?.map(findTest) ?? filesUnder(inRoot("tests/browser"), /\.test\.js$/);
  const workers = filesUnder(inRoot("tests/browser"), /\.worker\.js$/);
  const folder = inRoot("build/browser-tests");
  rmSync(folder, { recursive: true, force: true });

  await esbuild
    .build({
      absWorkingDir: root,
      entryPoints: ["tests/browser/harness/main.js", ...tests, ...workers],
      entryNames: "[name]",
      outdir: folder,
      bundle: true,
      splitting: true,
      format: "esm",
      target: "es2022",
      loader: { ".wgsl": "text" },
      define: { TEST_FILES: JSON.stringify(tests.map((file) => basename(file))) },
      plugins: [testingBuild],
    })
    .catch(() => {
      throw new Failure("could not bundle the browser tests");
    });

  copyFileSync(inRoot("tests/browser/harness/index.html"), join(folder, "index.html"));
  copyFileSync(inRoot("node_modules/mocha/mocha.js"), join(folder, "mocha.js"));
  copyFileSync(inRoot("build/testing/index.js"), join(folder, "sluice.js"));
  copyFileSync(inRoot("build/testing", settings.wasmName), join(folder, settings.wasmName));
  return folder;
}

/** @param {string} name */
function findTest(name) {
  const file = inRoot("tests/browser", `${basename(name, ".test.js")}.test.js`);
  if (!existsSync(file)) throw new Failure(`there is no ${file}`);
  return file;
}
