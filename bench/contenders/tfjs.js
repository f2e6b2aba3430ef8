import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-webgpu";
import { eagerJob } from "./job.js";

/** Dispatches per submit: tfjs's default, and a larger batch. */
const BATCH_SIZES = [15, 256];

const STEPS = {
  launch: (x, b) => tf.add(x, b),
  elementwise: (x, b) => tf.add(x, b),
  sum: (x) => (x.rank === 3 ? tf.tidy(() => tf.sum(tf.sum(x, 2), 1)) : tf.sum(x, 1)),
  scan: (x) => tf.cumsum(x),
  gemm: (x, b, { gemm }) => tf.matMul(x, b, gemm.transposeA, gemm.transposeB),
};

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  tf.enableProdMode();
  if (!(await tf.setBackend("webgpu"))) throw new Error("its WebGPU backend did not start");
  // Otherwise small tensors never reach the GPU.
  tf.env().set("WEBGPU_CPU_FORWARD", false);

  return (work) => {
    if (!STEPS[work.op] || work.dtype === "f16") return [];
    return BATCH_SIZES.map((size, index) => ({
      name: `batches of ${size}`,
      hostOnly: index > 0,
      prepare(hostInputs) {
        tf.env().set("WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE", size);
        const inputs = hostInputs.map(({ data, shape }) => tf.tensor(data, shape));
        const step = (x) => STEPS[work.op](x, inputs[1], work);
        return eagerJob(work, { inputs, step, wait, release: (x) => x.dispose(), download: (x) => x.data() });
      },
    }));
  };
}

/** tfjs's only public wait is a read-back, which the others are not charged for. */
function wait() {
  const backend = tf.backend();
  backend.ensureCommandEncoderReady();
  backend.endComputePassEncoder();
  backend.submitQueue();
  return backend.queue.onSubmittedWorkDone();
}
