import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inRoot, root } from "../../../scripts/lib/paths.js";
import { createApp, DIST, runIn, scratchFolder } from "../support/app.js";
import { reportOf } from "../support/browser.js";
import { SAXPY_RESULT, saxpyFiles } from "../support/saxpy.js";

/** npm builds the clone from nothing. */
const BUILD_TIMEOUT_MS = 1_200_000;

/** A repository of the working tree, so that what is not yet committed is tested too. */
function commitWorkingTree() {
  const repository = scratchFolder();
  const { stdout } = runIn(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const path of stdout.split("\0")) {
    if (path && existsSync(inRoot(path))) cpSync(inRoot(path), join(repository, path));
  }
  const settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgSign=false"];
  const git = (...args) => runIn(repository, "git", [...settings.flatMap((setting) => ["-c", setting]), ...args]);
  git("init");
  git("add", ".");
  git("commit", "--message", "The working tree");
  return repository;
}

test("npm install from a git URL builds the package, and it runs a kernel", async () => {
  const install = `git+${pathToFileURL(commitWorkingTree())}`;
  const app = createApp({ files: saxpyFiles(`./${DIST}/index.js`), install, timeout: BUILD_TIMEOUT_MS });
  assert.deepEqual(await reportOf(app), SAXPY_RESULT);
});
