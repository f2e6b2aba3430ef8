import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { inRoot } from "../../scripts/lib/paths.js";
import { settings } from "../../scripts/lib/settings.js";

const gzippedKb = (content) => gzipSync(content, { level: 9 }).length / 1000;

test("what a visitor downloads for the main entry is within the budget", async (t) => {
  const minified = await esbuild.transform(readFileSync(inRoot("dist/index.js")), { minify: true, format: "esm" });
  const js = gzippedKb(minified.code);
  const wasm = gzippedKb(readFileSync(inRoot("dist", settings.main.wasmName)));
  const figure = `${(wasm + js).toFixed(1)} KB gzipped (wasm ${wasm.toFixed(1)}, minified JS ${js.toFixed(1)})`;
  t.diagnostic(figure);
  assert.ok(wasm + js < settings.budgetKb, `${figure} is over the budget of ${settings.budgetKb} KB`);
});
