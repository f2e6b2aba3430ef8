import { checkNear } from "../work/check.js";
import { encode, tokensOf } from "./model.js";
import { HIDDEN, makeSentences, makeWeights } from "./weights.js";

/** An embedding's elements are about 0.05. */
const TOLERANCE = 2e-5;

/**
 * Passes that each end with a read, as those of an app do.
 * @param {{ shape: import("./weights.js").Shape, expected: Float64Array, tune?: object }} work `expected` is the
 *   first sentence's embedding
 * @param {boolean} [isGraph] the pass is captured once, and each run writes its tokens to a buffer
 * @returns {Promise<import("../tasks/measure.js").CheckedJob>}
 */
export async function minilmJob(gpu, { shape, expected, tune }, isGraph = false) {
  const weights = makeWeights(shape, (data) => gpu.from(data));
  const sentences = makeSentences(shape);
  const { tuned } = await gpu.rehearse(() => encode(gpu, weights, sentences), { tune });
  const results = tuned.flatMap((report) => report.results);
  const startPass = (isGraph ? graphPass : plainPass)(gpu, weights, sentences);
  let output;
  return {
    tuning: { tried: results.filter(({ status }) => status !== "skipped").length, total: results.length },
    async run(count) {
      let callerMs = 0;
      for (let pass = 0; pass < count; pass++) {
        const start = performance.now();
        const read = startPass();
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

function plainPass(gpu, weights, sentences) {
  return () => {
    const embeddings = encode(gpu, weights, sentences);
    const read = embeddings.read();
    embeddings.dispose();
    return read;
  };
}

function graphPass(gpu, weights, sentences) {
  const tokens = gpu.zeros("u32", tokensOf(sentences).length);
  const graph = gpu.capture(() => encode(gpu, weights, sentences, tokens));
  return () => {
    tokens.write(tokensOf(sentences));
    graph.launch();
    return graph.result.read();
  };
}
