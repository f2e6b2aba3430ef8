import { checkNear } from "../work/check.js";
import { encode } from "./model.js";
import { HIDDEN, makeSentences, makeWeights } from "./weights.js";

/** An embedding's elements are about 0.05. */
const TOLERANCE = 2e-5;

/**
 * Passes that each end with a read, as those of an app do.
 * @param {{ shape: import("./weights.js").Shape, expected: Float64Array, tune?: object }} work `expected` is the
 *   first sentence's embedding
 * @returns {Promise<import("../tasks/measure.js").CheckedJob>}
 */
export async function minilmJob(gpu, { shape, expected, tune }) {
  const weights = makeWeights(shape, (data) => gpu.from(data));
  const sentences = makeSentences(shape);
  const { tuned } = await gpu.rehearse(() => encode(gpu, weights, sentences), { tune });
  const results = tuned.flatMap((report) => report.results);
  let output;
  return {
    tuning: { tried: results.filter(({ status }) => status !== "skipped").length, total: results.length },
    async run(count) {
      let callerMs = 0;
      for (let pass = 0; pass < count; pass++) {
        const start = performance.now();
        const embeddings = encode(gpu, weights, sentences);
        const read = embeddings.read();
        embeddings.dispose();
        callerMs += performance.now() - start;
        output = await read;
      }
      return callerMs;
    },
    check() {
      const rowOf = (sentence) => output.subarray(sentence * HIDDEN, (sentence + 1) * HIDDEN);
      // Even sentences equal the first, and odd ones the second.
      sentences.forEach((_, index) => checkNear(rowOf(index), index % 2 === 0 ? expected : rowOf(1), TOLERANCE));
      const isAsFirst = (value, index) => Math.abs(value - expected[index]) <= TOLERANCE;
      if (sentences.length > 1 && rowOf(1).every(isAsFirst))
        throw new Error("wrong result: two sentences give one row");
    },
  };
}
