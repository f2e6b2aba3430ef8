import { log } from "./host.js";

const SLOW_MS = 1000;

/** Counts results over all repeats, and prints what needs a reader's attention. */
export class Tally {
  passed = 0;
  /** @type {string[]} */
  failed = [];
  /** @type {string[]} */
  skipped = [];
  /** What to blame for an error that belongs to no test. */
  currentTitle = "loading the tests";

  /** @param {Mocha.Runner} runner */
  follow(runner) {
    runner.on("suite", (suite) => suite.parent?.root && log(suite.title));
    runner.on("test", (test) => (this.currentTitle = test.fullTitle()));
    runner.on("pending", (test) => this.skipped.push(test.fullTitle()));
    runner.on("fail", (test, error) => this.fail(test.fullTitle(), error));
    runner.on("pass", (test) => {
      this.passed += 1;
      if (test.duration >= SLOW_MS) log(`  slow, ${(test.duration / 1000).toFixed(1)} s: ${test.title}`);
    });
  }

  /** @param {string} title @param {any} error */
  fail(title, error) {
    this.failed.push(title);
    log(`  FAILED: ${title}\n${describeError(error).replace(/^/gm, "    ")}`);
  }

  summary() {
    const counts = [`${this.passed} passed`, `${this.failed.length} failed`];
    if (this.skipped.length > 0) counts.push(`${this.skipped.length} skipped`);
    const named = (label, titles) => [...new Set(titles)].map((title) => `${label}: ${title}`);
    return ["", ...named("skipped", this.skipped), ...named("failed", this.failed), counts.join(", ")].join("\n");
  }
}

/** @param {any} error @returns {string} */
function describeError(error) {
  const headline = String(error);
  // Firefox's stacks leave the message out.
  const stack = error?.stack?.includes(error.message) ? error.stack : `${headline}\n${error?.stack ?? ""}`;
  const lines = stack.split("\n").filter((line) => line !== "" && !line.includes("/mocha.js"));
  if (error?.cause) lines.push(`caused by ${describeError(error.cause)}`);
  return lines.join("\n");
}
