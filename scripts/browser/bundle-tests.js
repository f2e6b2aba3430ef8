import { copyFileSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Failure } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";
import { inRoot } from "../lib/paths.js";
import { bundlePage } from "./bundle-page.js";

/**
 * Makes a folder that runs the tests. Each test file and each `*.worker.js` keeps its name there, so stacks are
 * readable and `new URL("./x.worker.js", import.meta.url)` works.
 * @param {string[]} [names] test files, with or without their ending; default: all
 */
export async function bundleBrowserTests(names) {
  const tests = names?.map(findTest) ?? filesUnder(inRoot("tests/browser"), /\.test\.js$/);
  const workers = filesUnder(inRoot("tests/browser"), /\.worker\.js$/);
  const folder = inRoot("build/browser-tests");
  await bundlePage(folder, "tests/browser/harness/index.html", {
    entryPoints: ["tests/browser/harness/main.js", ...tests, ...workers],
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
