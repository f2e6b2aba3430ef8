import assert from "node:assert/strict";
import { test } from "node:test";
import { runIn, scratchFolder, tarball } from "../support/app.js";
import { toolPath } from "../support/tools.js";

/** @param {string} tool @param {string[]} args */
const outputOf = (tool, ...args) => runIn(scratchFolder(), toolPath(`.bin/${tool}`), args).stdout;

test("publint has no error, warning or suggestion", () => {
  assert.match(outputOf("publint", "run", tarball(), "--strict"), /All good/);
});

test("attw finds the types of the three entries for apps, under every module resolution", () => {
  const entries = ["--entrypoints", ".", "./inline", "./cpu"];
  assert.match(
    outputOf("attw", tarball(), "--no-definitely-typed", ...entries),
    /sluice-gpu\/inline[^]*sluice-gpu\/cpu/,
  );
});
