import { copyFileSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Failure } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot } from "../lib/paths.js";
import { installNodeModules } from "../setup/node-modules.js";
import { copyOrtWasm } from "./bundle-bench.js";
import { bundlePage } from "./bundle-page.js";

/**
 * Makes a folder that runs the tests. Each test file and each `*.worker.js` keeps its name there, so stacks are
 * readable and `new URL("./x.worker.js", import.meta.url)` works.
 * @param {{ only?: string[], without?: string[] }} names test files, whose ending may be left out; default: all
 */
export async function bundleBrowserTests({ only, without = [] }) {
  const leftOut = without.map(findTest);
  const offered = only?.map(findTest) ?? filesUnder(inRoot("tests/browser"), /\.test\.js$/);
  const tests = offered.filter((file) => !leftOut.includes(file));
  const workers = filesUnder(inRoot("tests/browser"), /\.worker\.js$/);
  return bundleTests(inRoot("build/browser-tests"), tests, { workers });
}

/** Makes a folder that runs tests/foreign, with the libraries that the benchmarks install. */
export async function bundleForeignTests() {
  installNodeModules(inRoot("bench"));
  const folder = inRoot("build/foreign-tests");
  const tests = filesUnder(inRoot("tests/foreign"), /\.test\.js$/);
  await bundleTests(folder, tests, { nodePaths: [inRoot("bench/node_modules")] });
  copyOrtWasm(folder);
  return folder;
}

/** @param {string} folder @param {string[]} tests @param {{ workers?: string[], nodePaths?: string[] }} options */
async function bundleTests(folder, tests, { workers = [], nodePaths = [] }) {
  await bundlePage(folder, "tests/browser/harness/index.html", {
    entryPoints: ["tests/browser/harness/main.js", ...tests, ...workers],
    nodePaths,
    loader: { ".wgsl": "text" },
    define: { TEST_FILES: JSON.stringify(tests.map((file) => basename(file))) },
  });
  copyFileSync(inRoot("node_modules/mocha/mocha.js"), join(folder, "mocha.js"));
  return folder;
}

/** @param {string} name */
function findTest(name) {
  const file = inRoot("tests/browser", `${basename(name, ".test.js")}.test.js`);
  if (!existsSync(file)) throw new Failure(`there is no ${file}`);
  return file;
}
