// What the tests of graphs share.
import { add, copyOf } from "./kernels.js";

/**
 * Runs `round` three times, with a wait after each. A graph's first launch finds its kernels cold and executes its
 * operations one by one. The later ones repeat the commands that it has kept.
 */
export async function coldAndWarm(gpu, round) {
  for (let index = 0; index < 3; index++) {
    await round(index);
    await gpu.sync();
  }
}

/** Gives x + steps, through a new temporary at each step. */
export function chain(gpu, x, steps) {
  let latest = x;
  for (let step = 0; step < steps; step++) {
    const next = copyOf(gpu, latest);
    add(gpu, next, 1);
    if (latest !== x) latest.dispose();
    latest = next;
  }
  return latest;
}

/** The bytes of the GPU buffers that are behind an allocation. */
export const bytesBehindBuffers = (gpu) =>
  gpu.poolBuffers().reduce((sum, { isInUse, byteLength }) => sum + (isInUse ? byteLength : 0), 0);
