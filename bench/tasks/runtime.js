import { createRuntime } from "sluice-gpu/testing";

/** Runs `body` on a runtime of its own. @param {object} options @param {(gpu: any) => unknown} body */
export async function withRuntime(options, body) {
  const gpu = await createRuntime({ persistTuning: false, ...options });
  try {
    return await body(gpu);
  } finally {
    gpu.dispose();
  }
}
