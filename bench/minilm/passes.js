import { checkNear } from "../work/check.js";

/** An embedding's elements are about 0.05. */
const TOLERANCE = 2e-5;

/**
 * Passes that each end with their result on the host, as those of an app do. Every result is kept for the check.
 * @param {() => Promise<Float32Array>} startPass @param {Float64Array} expected
 * @returns {import("../tasks/measure.js").CheckedJob}
 */
export function checkedPasses(startPass, expected) {
  let outputs = [];
  return {
    async run(count) {
      let callerMs = 0;
      for (let pass = 0; pass < count; pass++) {
        const start = performance.now();
        const read = startPass();
        callerMs += performance.now() - start;
        outputs.push(await read);
      }
      return callerMs;
    },
    async clearOutputs() {
      outputs = [];
    },
    check() {
      for (const output of outputs) checkNear(output, expected, TOLERANCE);
    },
  };
}
