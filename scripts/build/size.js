import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { announce, Failure } from "../lib/command.js";
import { inRoot } from "../lib/paths.js";
import { settings } from "../lib/settings.js";

/** @param {string | Buffer} content */
const gzippedKb = (content) => gzipSync(content, { level: 9 }).length / 1000;

/** Holds what an app's visitor downloads to the budget in wasm-pack.toml. */
export async function checkSize() {
  const minified = await esbuild.transform(readFileSync(inRoot("dist/index.js")), { minify: true, format: "esm" });
  const js = gzippedKb(minified.code);
  const wasm = gzippedKb(readFileSync(inRoot("dist", settings.wasmName)));
  const figure = `${(wasm + js).toFixed(1)} KB gzipped (wasm ${wasm.toFixed(1)}, minified JS ${js.toFixed(1)})`;
  if (wasm + js > settings.budgetKb) throw new Failure(`${figure} is over the budget of ${settings.budgetKb} KB`);
  announce(`size: ${figure}; the budget is ${settings.budgetKb} KB`);
}
