// Apps outside the checkout that have installed the packed package, as a user's would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inRoot, root } from "../../../scripts/lib/paths.js";

export const DIST = "node_modules/sluice-gpu/dist";
const COMMAND_TIMEOUT_MS = 300_000;

/**
 * Runs a program, which must succeed and end by itself.
 * @param {string} cwd @param {string} program @param {string[]} args
 * @param {{ env?: Record<string, string>, timeout?: number }} [options]
 */
export function runIn(cwd, program, args, { env, timeout = COMMAND_TIMEOUT_MS } = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    timeout,
    encoding: "utf8",
    env: { ...process.env, NO_COLOR: "1", ...env },
  });
  assert.equal(status, 0, `${program} ${args.join(" ")} failed (${error?.message ?? status}):\n${stdout}${stderr}`);
  return { stdout, stderr };
}

/** A new folder that is removed when the process ends. @param {string} [parent] */
export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "sluice-app-"));
  scratchFolders.push(folder);
  return folder;
}

/** @type {string[]} */
const scratchFolders = [];
process.on("exit", () => scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** @type {string | undefined} */
let packed;

/** The last build, packed. */
export function tarball() {
  if (packed) return packed;
  const folder = scratchFolder();
  // Test files run side by side, so none of them may rebuild dist/.
  runIn(root, "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  return (packed = join(folder, readdirSync(folder)[0]));
}

/** @param {string} folder @param {Record<string, string | Buffer>} files contents by path */
export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** @param {string} name */
export const fixture = (name) => readFileSync(inRoot("tests/package/fixtures", name), "utf8");

/**
 * @param {object} [options]
 * @param {string} [options.copyOf] a folder of the checkout to start from
 * @param {Record<string, string>} [options.files]
 * @param {string} [options.parent] where to make the app
 * @param {string} [options.install] what to give `npm install`
 * @param {number} [options.timeout] for the install
 * @returns {string} the app's folder
 */
export function createApp({ copyOf, files, parent, install = tarball(), timeout } = {}) {
  const folder = scratchFolder(parent);
  if (copyOf) cpSync(inRoot(copyOf), folder, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  writeFiles(folder, { "package.json": JSON.stringify({ name: "app", private: true, type: "module" }), ...files });
  runIn(folder, "npm", ["install", "--no-audit", "--no-fund", install], { timeout });
  return folder;
}
