import { assert } from "chai";
import { createRuntime } from "sluice-gpu";
import { log } from "./harness/host.js";

const READS = 101;
/** Half of the period at which Firefox polls, and far enough above a read's own time for a busy machine. */
const BOUND_MS = 50;

describe("a small read", () => {
  it("does not wait for the browser to poll the GPU", async () => {
    const gpu = await createRuntime();
    const x = gpu.from([1, 2, 3, 4]);
    const times = [];
    while (times.length < READS) {
      const start = performance.now();
      await x.read();
      times.push(performance.now() - start);
    }
    gpu.dispose();
    const median = times.sort((a, b) => a - b)[READS >> 1];
    log(`  median of ${READS} reads: ${median.toFixed(1)} ms`);
    assert.isBelow(median, BOUND_MS);
  });
});
