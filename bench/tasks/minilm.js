import { minilmJob } from "../minilm/job.js";
import { sampleJob } from "./measure.js";
import { newRuntime } from "./runtime.js";

/** A captured pass, on a runtime of its own. */
export async function* sluice({ options, work, effort }) {
  const gpu = await newRuntime(options);
  try {
    const job = await minilmJob(gpu, work, true);
    const counters = () => {
      const { launches, viewCopies } = gpu.stats();
      return { launches, viewCopies };
    };
    return yield* sampleJob({ ...job, counters }, effort);
  } finally {
    gpu.dispose();
  }
}

/** One setting of onnxruntime-web, which is loaded only by the worker that measures it. */
export async function* ort({ setting, work, effort }) {
  const { ortJob } = await import("../minilm/ort-job.js");
  return yield* sampleJob(await ortJob(work, setting), effort);
}
