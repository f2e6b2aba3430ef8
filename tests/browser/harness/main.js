// Runs the test files under mocha. The URL may have ?grep=PATTERN, ?repeat=N and ?compatibility.
/* global TEST_FILES */
import { allowOnlyCompatibilityDevices } from "./compatibility.js";
import { done, log } from "./host.js";
import { Tally } from "./tally.js";

/** A software GPU takes seconds to compile one large kernel. */
const TEST_TIMEOUT_MS = 120_000;
/** Long enough for a rejection from the last test to be reported as unhandled. */
const SETTLE_MS = 100;

const tally = new Tally();

/** @param {string} type @param {(event: any) => unknown} errorOf */
function failOn(type, errorOf) {
  const listener = (/** @type {Event} */ event) => {
    // Mocha would count it a second time, and may abandon the run.
    event.stopImmediatePropagation();
    tally.fail(`${type} event during or after: ${tally.currentTitle}`, errorOf(event));
  };
  addEventListener(type, listener, { capture: true });
}

async function describeAdapter() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser has no WebGPU adapter");
  const { vendor, architecture, description } = adapter.info;
  return [vendor, architecture, description].filter(Boolean).join(" ") || "unnamed";
}

async function runTests() {
  const query = new URLSearchParams(location.search);
  if (query.has("compatibility")) await allowOnlyCompatibilityDevices();
  log(`adapter: ${await describeAdapter()}`);
  mocha.setup({ ui: "bdd", timeout: TEST_TIMEOUT_MS, reporter: class Silent {} });
  mocha.cleanReferencesAfterRun(false);
  if (query.get("grep")) mocha.grep(new RegExp(query.get("grep")));

  for (const file of TEST_FILES) {
    await import(new URL(file, import.meta.url).href).catch((error) => tally.fail(`loading ${file}`, error));
  }
  for (let round = 0; round < Number(query.get("repeat") ?? 1); round++) {
    await new Promise((resolve) => tally.follow(mocha.run(resolve)));
  }
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
  if (tally.passed + tally.failed.length + tally.skipped.length === 0) throw new Error("no test matched");
}

failOn("error", (event) => event.error ?? event.message);
failOn("unhandledrejection", (event) => event.reason);
await runTests().catch((error) => tally.fail("running the tests", error));
log(tally.summary());
await done(tally.failed.length > 0 ? 1 : 0);
