/** This checkout's testing build, or the one that `--baseline` put beside it. A worker loads only one of them. */
export const loadBuild = (isBaseline = false) =>
  isBaseline ? import(new URL("baseline/sluice.js", import.meta.url).href) : import("sluice-gpu/testing");

/** Stored winners would make one run depend on the last. @param {object} [options] @param {boolean} [isBaseline] */
export const newRuntime = async (options, isBaseline) =>
  (await loadBuild(isBaseline)).createRuntime({ persistTuning: false, ...options });

/** The totals of submits, and of the GPU objects that were created. */
export function submitsAndObjects(gpu) {
  const { submits, buffersCreated, bindGroupsCreated } = gpu.stats();
  return { submits, created: buffersCreated + bindGroupsCreated };
}

/** Runs `body` on a runtime of its own. @param {object} options @param {(gpu: any) => unknown} body */
export async function withRuntime(options, body) {
  const gpu = await newRuntime(options);
  try {
    return await body(gpu);
  } finally {
    gpu.dispose();
  }
}
