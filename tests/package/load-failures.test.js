import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createApp, DIST, fixture } from "./support/app.js";
import { reportOf } from "./support/browser.js";
import { pageWith, SAXPY_RESULT, saxpyFiles } from "./support/saxpy.js";

const HOSTING_ADVICE = /option `wasm`.*"sluice-gpu\/inline"/;

const app = createApp({
  files: {
    ...saxpyFiles(`./${DIST}/index.js`),
    "retry.html": pageWith("./retry.js"),
    "retry.js": fixture("retry.js"),
    "damaged.wasm": "\0asm, but cut short",
  },
});
copyFileSync(join(app, DIST, "sluice_bg.wasm"), join(app, "wrong-media-type.bin"));

/** @param {{ code: string, message: string }} outcome @param {RegExp[]} patterns */
function assertUnavailable(outcome, ...patterns) {
  assert.equal(outcome.code, "unavailable", JSON.stringify(outcome));
  for (const pattern of patterns) assert.match(outcome.message, pattern);
}

/** @param {string} policy */
const reportUnder = (policy) => reportOf(app, "", { headers: { "Content-Security-Policy": policy } });

test("a 404, HTML and a damaged file each say what to do, and a later try succeeds", async () => {
  const addresses = ["missing.wasm", "index.html", "damaged.wasm", "wrong-media-type.bin"];
  const query = new URLSearchParams(addresses.map((address) => ["wasm", address]));
  const [missing, html, damaged, sound] = await reportOf(app, `retry.html?${query}`);
  assertUnavailable(missing, /missing\.wasm answered with HTTP 404/, HOSTING_ADVICE);
  assertUnavailable(html, /index\.html answered with HTML/, HOSTING_ADVICE);
  assertUnavailable(damaged, /WebAssembly/, HOSTING_ADVICE);
  assert.deepEqual(sound, SAXPY_RESULT);
});

test("a policy that forbids wasm is named, with the keyword to add", async () => {
  assertUnavailable(await reportUnder("script-src 'self'"), /Add 'wasm-unsafe-eval' to script-src/);
});

test("a policy that forbids the download points to connect-src", async () => {
  const outcome = await reportUnder("connect-src http://127.0.0.1:*/inbox");
  assertUnavailable(outcome, /sluice_bg\.wasm could not be fetched.*connect-src/);
  assert.doesNotMatch(outcome.message, /wasm-unsafe-eval/);
});

test("'wasm-unsafe-eval' is all that a strict policy must allow", async () => {
  const policy = [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "connect-src 'self' http://127.0.0.1:*/inbox",
    "require-trusted-types-for 'script'",
  ];
  assert.deepEqual(await reportUnder(policy.join("; ")), SAXPY_RESULT);
});
