/** This checkout's testing build, or the one that `--baseline` put beside it. A worker loads only one of them. */
export const loadBuild = (isBaseline = false) =>
  isBaseline ? import(new URL("baseline/sluice.js", import.meta.url).href) : import("sluice-gpu/testing");

/** Runs `body` on a runtime of its own. @param {object} options @param {(gpu: any) => unknown} body */
export async function withRuntime(options, body) {
  const gpu = await (await loadBuild()).createRuntime({ persistTuning: false, ...options });
  try {
    return await body(gpu);
  } finally {
    gpu.dispose();
  }
}
