// The typed kernels' sample is compiled against its WGSL, bundled, and then run as any other sample is.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { inRoot } from "../../scripts/lib/paths.js";
import { createApp, runIn } from "../package/support/app.js";
import { sluiceGpu } from "../package/support/command.js";
import { FENCED_BLOCK, pages } from "./support/pages.js";
import { testSamples } from "./support/test-samples.js";

const PAGE = "docs/typed-kernels.md";
const blocks = [...pages.find(({ name }) => name === PAGE).text.matchAll(FENCED_BLOCK)];
const [wgsl, code] = ["wgsl", "ts"].map((wanted) => blocks.find(([, language]) => language === wanted)[2]);
const app = createApp({ files: { "drift.wgsl": wgsl, "sample.ts": code } });

const { outputFiles } = await esbuild.build({
  absWorkingDir: app,
  entryPoints: ["sample.ts"],
  bundle: true,
  format: "esm",
  packages: "external",
  loader: { ".wgsl": "text" },
  write: false,
  // esbuild drops the comments that say what is printed.
  footer: { js: code.match(/\/\/ prints: .*/g).join("\n") },
});
await testSamples([{ place: PAGE, code: outputFiles[0].text }]);

test("the typed sample compiles", () => {
  assert.equal(sluiceGpu(app, "types", "drift.wgsl").status, 0);
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "preserve", "sample.ts"];
  assert.equal(runIn(app, process.execPath, [inRoot("node_modules/typescript/bin/tsc"), ...flags]).stdout, "");
});
