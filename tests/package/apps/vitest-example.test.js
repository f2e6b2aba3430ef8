import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inRoot } from "../../../scripts/lib/paths.js";
import { runIn } from "../support/app.js";
import { createAppWithTools, toolPath } from "../support/tools.js";

const EXAMPLE = "examples/dry-tests";

/** @param {string} folder */
const vitestOf = (folder) => JSON.parse(readFileSync(inRoot(folder, "package.json"), "utf8")).devDependencies.vitest;

test("the example's Vitest suite passes with no GPU", () => {
  assert.equal(vitestOf(EXAMPLE), vitestOf("tests/package/tools"));
  const app = createAppWithTools({ copyOf: EXAMPLE });
  // Under CI, Vitest fails on a snapshot that is missing, and does not write it.
  const args = [toolPath("vitest/vitest.mjs"), "run"];
  const { stdout } = runIn(app, process.execPath, args, { env: { CI: "true" } });
  assert.match(stdout, /Tests +(\d+) passed \(\1\)/);
});
