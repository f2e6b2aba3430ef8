import { canEncode, minilmJob } from "../minilm/job.js";
import { patternJob } from "../work/patterns.js";
import { sampleJob } from "./measure.js";
import { newRuntime } from "./runtime.js";

/** One row of the patterns suite, on a runtime of its own. */
export async function* measure({ isBaseline, work, effort }) {
  const gpu = await newRuntime({}, isBaseline);
  try {
    if (work.shape && isBaseline && !canEncode(gpu)) return {};
    const job = await (work.shape ? minilmJob : patternJob)(gpu, work);
    const counters = () => {
      const { launches, submits, bindGroupsCreated } = gpu.stats();
      return { launches, submits, bindGroupsCreated };
    };
    return yield* sampleJob({ ...job, counters }, effort, isBaseline);
  } finally {
    gpu.dispose();
  }
}
