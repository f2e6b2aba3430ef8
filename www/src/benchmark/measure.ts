import { createRuntime } from "sluice-gpu";
import { ByHand } from "./by-hand.ts";
import type { Bench, Entrant } from "./contest.ts";

/** Long beside the wait for the GPU, and short enough for the page to answer. */
const BATCH_MS = 100;
const MOST_GROWTH = 8;
const MOST_REPETITIONS = 100_000;

/** Each entrant gets a new runtime, with an empty pool and no tuning. */
export async function measure(device: GPUDevice, entrant: Entrant, signal: AbortSignal): Promise<number> {
  const gpu = await createRuntime({ device, persistTuning: false });
  const hand = new ByHand(device);

  const time: Bench["time"] = async (work) => {
    const batch = async (repetitions: number): Promise<number> => {
      // Work on the CPU alone would otherwise never let the page draw, or hear the Stop button.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      const began = performance.now();
      await work(repetitions);
      gpu.flush();
      await hand.finished();
      return performance.now() - began;
    };
    // The first run compiles and allocates.
    await batch(1);
    let repetitions = 1;
    let ms = await batch(repetitions);
    while (ms < BATCH_MS * 0.7 && repetitions < MOST_REPETITIONS) {
      repetitions = Math.ceil(repetitions * Math.min(BATCH_MS / ms, MOST_GROWTH));
      ms = await batch(repetitions);
    }
    const samples = [ms, await batch(repetitions), await batch(repetitions)];
    return samples.sort((a, b) => a - b)[1] / repetitions;
  };

  try {
    return await entrant.measure({ gpu, hand, signal, time });
  } finally {
    hand.dispose();
    gpu.dispose();
  }
}
