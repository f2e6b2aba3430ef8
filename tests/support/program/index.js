// Random programs, played on a runtime and on plain bytes side by side.
import { nextTask } from "../runtimes.js";
import { bufferSteps } from "./buffers.js";
import { graphSteps } from "./graphs.js";
import { launchSteps } from "./launches.js";
import { loadSteps, receiveLoad } from "./loads.js";
import { Program } from "./program.js";
import { textureSteps } from "./textures.js";
import { wrapSteps } from "./wraps.js";

export { PROGRAM_KERNELS, PROGRAM_STAND_INS } from "./kernels.js";

/** Each step is `{ weight, take(program) }`. These go alike on every backend, and never wait. */
const SYNCHRONOUS_STEPS = { ...bufferSteps, ...textureSteps, ...launchSteps, ...graphSteps };

/** Only a runtime with a device can wrap objects. */
export const stepsFor = (gpu) => ({ ...SYNCHRONOUS_STEPS, ...loadSteps, ...(gpu.device && wrapSteps) });

/** Plays all the steps before it returns. */
export function playAtOnce(gpu, seed, stepCount) {
  const program = new Program(gpu, seed, SYNCHRONOUS_STEPS);
  for (let step = 0; step < stepCount; step++) program.step();
  return program.finish();
}

/**
 * Now and then waits, so that reads end, loads go on and timers fire in between.
 * @param {boolean} mayRunOutOfMemory Whether `memoryLimit` may refuse a step, which must then change nothing.
 * @returns {Promise<Set<string>>} The names of the steps that took effect, and "refusal" if there was one.
 */
export async function playWithPauses(gpu, seed, stepCount, mayRunOutOfMemory) {
  const program = new Program(gpu, seed, stepsFor(gpu), mayRunOutOfMemory);
  const pauses = [() => program.checks.at(-1), () => receiveLoad(program), nextTask];
  for (let step = 0; step < stepCount; step++) {
    program.step();
    if (program.chance(0.025)) await program.pick(pauses)();
    // Only promise jobs run here, so a load goes on while the batch is still open.
    else if (program.chance(0.3)) await null;
  }
  while (program.loads.length > 0) await receiveLoad(program);
  await program.finish();
  return program.taken;
}
