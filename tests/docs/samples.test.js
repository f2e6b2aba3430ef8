// Runs each `js` block of the manual against the packed package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FENCED_BLOCK, pages } from "./support/pages.js";
import { testSamples } from "./support/test-samples.js";

const samples = pages.flatMap(({ name, text }) =>
  [...text.matchAll(FENCED_BLOCK)]
    .filter(([, language]) => language === "js")
    .map(({ 2: code, index }) => ({ code, place: `${name}:${text.slice(0, index).split("\n").length}` })),
);

await testSamples(samples);
test("the README has a sample", () => assert.match(samples[0].place, /^README/));
