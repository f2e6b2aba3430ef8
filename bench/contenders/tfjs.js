import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-backend-webgpu";
import { splitComplex } from "../work/complex.js";
import { eagerJob, notRun } from "./job.js";

/** Dispatches per submit: tfjs's default, and a larger batch. */
const BATCH_SIZES = [15, 256];
/** Its FFT is the quadratic sum of the definition. */
const MAX_FFT_LENGTH = 2 ** 14;

/** It has no sort, and no FFT in two dimensions. Its random numbers and its boolean mask are computed on the host. */
const STEPS = {
  launch: (x, b) => tf.add(x, b),
  elementwise: (x, b) => tf.add(x, b),
  sum: (x) => (x.rank === 3 ? tf.tidy(() => tf.sum(tf.sum(x, 2), 1)) : tf.sum(x, 1)),
  scan: (x) => tf.cumsum(x),
  gemm: (x, b, { gemm }) => tf.matMul(x, b, gemm.transposeA, gemm.transposeB),
  topK(x, _, { k }) {
    const { values, indices } = tf.topk(x, k);
    return [values, indices];
  },
  // It counts by compare-and-swap, so threads that share a bin take quadratic time. Short rows keep them few, and its
  // counts by row are right only where a row is as long as there are bins.
  histogram: (x, _, { bins }) =>
    tf.tidy(() => {
      const rows = tf.reshape(tf.cast(tf.mul(x, bins), "int32"), [-1, bins]);
      return tf.sum(tf.denseBincount(rows, tf.tensor1d([]), bins), 0);
    }),
  transpose: (x) => tf.transpose(x),
  fft: (x) => tf.fft(x),
};

function upload({ op }, input) {
  if (op !== "fft") return tf.tensor(input.data, input.shape);
  return tf.tidy(() => tf.complex(...splitComplex(input).map(({ data, shape }) => tf.tensor(data, shape))));
}

/** @returns {Promise<import("./job.js").Contender>} */
export async function open() {
  tf.enableProdMode();
  if (!(await tf.setBackend("webgpu"))) throw new Error("its WebGPU backend did not start");
  // Otherwise small tensors never reach the GPU.
  tf.env().set("WEBGPU_CPU_FORWARD", false);

  return (work) => {
    if (!STEPS[work.op] || work.dtype || (work.op === "fft" && work.shape.length > 1)) return [];
    if (work.op === "fft" && work.shape[0] > MAX_FFT_LENGTH) return notRun("its FFT takes quadratic time");
    return BATCH_SIZES.map((size, index) => ({
      name: `batches of ${size}`,
      hostOnly: index > 0,
      prepare(hostInputs) {
        tf.env().set("WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE", size);
        const inputs = hostInputs.map((input) => upload(work, input));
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
