import { requestDevice } from "../contenders/webgpu-device.js";
import { canEncode, minilmJob } from "../minilm/job.js";
import { sluiceStep, stepByHand } from "../work/step.js";
import { sampleJob } from "./measure.js";
import { newRuntime, submitsAndObjects } from "./runtime.js";

/** One cell of the graphs suite, on a device of its own. */
export async function* measure({ way: { isByHand, isBaseline, isGraph, options }, work, effort }) {
  if (isByHand) {
    const device = await requestDevice();
    try {
      return yield* sampleJob(await stepByHand(device, work), effort);
    } finally {
      device.destroy();
    }
  }
  const gpu = await newRuntime(options, isBaseline);
  try {
    if (work.shape && isBaseline && !canEncode(gpu)) return {};
    const job = await (work.shape ? minilmJob : sluiceStep)(gpu, work, isGraph);
    return yield* sampleJob({ ...job, counters: () => submitsAndObjects(gpu) }, effort);
  } finally {
    gpu.dispose();
  }
}
