// Opens each page as `npm run examples` serves it, with a module from checks/ added that looks at what it shows.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serveExamples } from "../../scripts/browser/serve-examples.js";
import { inRoot } from "../../scripts/lib/paths.js";
import { reportAt } from "../package/support/browser.js";

const server = await serveExamples([
  {
    name: "add-check",
    transformIndexHtml(_html, { path }) {
      const src = `/@fs${inRoot("tests/examples/checks", path.split("/")[1])}.js`;
      return [{ tag: "script", attrs: { type: "module", src }, injectTo: "head" }];
    },
  },
]);
after(() => server.close());

/** @param {string} page */
const assertPasses = async (page) => assert.deepEqual(await reportAt(server.url + page), "passed");

test("particles are drawn where the physics puts them, with no read-back", () => assertPasses("particles/?count=2000"));

test("the blur is tuned, and the canvas shows what a CPU computes", () => assertPasses("blur/"));

test("search finds the true neighbours, whole and in shards", () => assertPasses("search/?count=5000&defaultLimits"));

test("the spectrogram shows what the transform's definition gives", () => assertPasses("spectrogram/"));

test("splats are blended from far to near, with no read-back", () => assertPasses("splats/?count=2000"));
