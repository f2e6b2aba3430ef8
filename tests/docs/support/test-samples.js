import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createApp, fixture } from "../../package/support/app.js";
import { reportOf } from "../../package/support/browser.js";
import { runSample } from "./run-sample.js";

/**
 * Runs samples against the packed package, those with no GPU in Node and the others in one browser, and tests their prints.
 * @param {{ place: string, code: string }[]} given
 */
export async function testSamples(given) {
  const samples = given.map((sample, number) => ({
    ...sample,
    file: `${number}.js`,
    needsNoGpu: /backend: ("dry"|cpu\()/.test(sample.code),
  }));
  const app = createApp({
    copyOf: "tests/docs/support",
    files: { "report.js": fixture("report.js"), ...Object.fromEntries(samples.map(({ file, code }) => [file, code])) },
  });
  const query = new URLSearchParams(
    samples.filter(({ needsNoGpu }) => !needsNoGpu).map(({ file }) => ["sample", file]),
  );
  const outcomes = await reportOf(app, `samples.html?${query}`);
  for (const { file, needsNoGpu } of samples)
    if (needsNoGpu) outcomes[file] = await runSample(pathToFileURL(join(app, file)).href);

  for (const { place, code, file } of samples) {
    test(`the sample at ${place} prints what it says`, () => {
      assert.match(code, / from "sluice-gpu";/);
      const printed = [...code.matchAll(/\/\/ prints: (.*)/g)].map(([, text]) => text);
      assert.deepEqual(outcomes[file], { printed });
    });
  }
}
