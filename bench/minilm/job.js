// The encoder of the semantic search example, on seeded weights.
import { createBatch } from "../../examples/semantic-search/batch.js";
import { createEncoder } from "../../examples/semantic-search/encoder.js";
import { arrangeWeights } from "../../examples/semantic-search/weights.js";
import { checkedPasses } from "./passes.js";
import { configOf, makeSentences, makeTensors } from "./weights.js";

/** @typedef {{ shape: import("./shapes.js").Shape, expected: Float64Array, tune?: boolean | object }} Work */

/**
 * @param {import("sluice-gpu").Runtime} gpu @param {Work} work
 * @param {boolean} [isGraph] the pass is captured once
 * @returns {Promise<import("../tasks/measure.js").CheckedJob>}
 */
export async function minilmJob(gpu, { shape, expected, tune }, isGraph = false) {
  const config = configOf(shape);
  const tensors = makeTensors(config);
  const weights = arrangeWeights(gpu, config, (name) => gpu.from(tensors[name].data));
  const encode = createEncoder(gpu, config, weights);

  const sentences = makeSentences(shape);
  const batch = createBatch(gpu, shape.sentences, shape.tokens);
  batch.write(sentences);
  const { tuned } = await gpu.rehearse(() => encode(batch), { tune });
  const results = tuned.flatMap((report) => report.results);

  const graph = isGraph && gpu.capture(() => encode(batch));
  function startPass() {
    batch.write(sentences);
    if (!graph) return gpu.scope(() => encode(batch).read());
    graph.launch();
    return graph.result.read();
  }
  return {
    ...checkedPasses(startPass, expected),
    tuning: { tried: results.filter(({ status }) => status !== "skipped").length, total: results.length },
  };
}

/** A baseline may be a build from before products had the epilogues that the encoder needs. */
export function canEncode(gpu) {
  try {
    gpu.scope(() => void gpu.gemm(gpu.from([1]), gpu.from([1]), { m: 1, n: 1, k: 1, epilogue: "c += 1;" }));
    return true;
  } catch (error) {
    if (error.code !== "invalid-argument") throw error;
    return false;
  }
}
