// Runs each `js` block of the manual against the packed package.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createApp, fixture } from "../package/support/app.js";
import { reportOf } from "../package/support/browser.js";
import { FENCED_BLOCK, pages } from "./support/pages.js";
import { runSample } from "./support/run-sample.js";

const samples = pages
  .flatMap(({ name, text }) =>
    [...text.matchAll(FENCED_BLOCK)]
      .filter(([, language]) => language === "js")
      .map(({ 2: code, index }) => ({ code, place: `${name}:${text.slice(0, index).split("\n").length}` })),
  )
  .map((sample, number) => ({ ...sample, file: `${number}.js`, isDry: sample.code.includes('backend: "dry"') }));

const app = createApp({
  copyOf: "tests/docs/support",
  files: { "report.js": fixture("report.js"), ...Object.fromEntries(samples.map(({ file, code }) => [file, code])) },
});
const query = new URLSearchParams(samples.filter(({ isDry }) => !isDry).map(({ file }) => ["sample", file]));
const outcomes = await reportOf(app, `samples.html?${query}`);
for (const { file, isDry } of samples) if (isDry) outcomes[file] = await runSample(pathToFileURL(join(app, file)).href);

test("the README has a sample", () => assert.match(samples[0].place, /^README/));

for (const { place, code, file } of samples) {
  test(`the sample at ${place} prints what it says`, () => {
    assert.match(code, / from "sluice-gpu";/);
    const printed = [...code.matchAll(/\/\/ prints: (.*)/g)].map(([, text]) => text);
    assert.deepEqual(outcomes[file], { printed });
  });
}
