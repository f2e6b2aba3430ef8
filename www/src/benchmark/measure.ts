import { createRuntime } from "sluice-gpu";
import { ByHand } from "./by-hand.ts";
import type { Bench, Contest, Entrant } from "./contest.ts";

/** Long beside the wait for the GPU, and short enough for the page to answer. */
const BATCH_MS = { least: 100, most: 400 };
const MOST_GROWTH = 8;
const MOST_REPETITIONS = 100_000;

/** The end of the batch that was last asked for. Entrants that are measured together queue up behind it. */
let lastBatch: Promise<unknown> = Promise.resolve();

function inTurn<T>(batch: () => Promise<T>): Promise<T> {
  const mine = lastBatch.then(batch, batch);
  lastBatch = mine;
  return mine;
}

/** Each entrant gets a new runtime, with an empty pool and no tuning. */
export async function measure(
  device: GPUDevice,
  { takesTurns }: Contest,
  entrant: Entrant,
  signal: AbortSignal,
): Promise<number> {
  const sampleCount = takesTurns ? 9 : 3;
  const gpu = await createRuntime({ device, persistTuning: false });
  const hand = new ByHand(device);

  const time: Bench["time"] = async (work, leastRepetitions = 1) => {
    const timeBatch = async (repetitions: number): Promise<number> => {
      // Work on the CPU alone would otherwise never let the page draw, or hear the Stop button.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      const began = performance.now();
      await work(repetitions);
      gpu.flush();
      await hand.finished();
      return performance.now() - began;
    };
    const batch = (repetitions: number) => inTurn(() => timeBatch(repetitions));
    // The first run compiles and allocates.
    await batch(1);
    const idleWaitMs = Math.min(await batch(0), await batch(0), await batch(0));
    const wantedMs = Math.min(Math.max(idleWaitMs * 20, BATCH_MS.least), BATCH_MS.most);
    let repetitions = leastRepetitions;
    let samples: number[] = [];
    // Every sample must be long enough, so that one hiccup cannot pass for slow work.
    while (samples.length < sampleCount) {
      const ms = await batch(repetitions);
      samples.push(ms);
      if (ms < wantedMs * 0.7 && repetitions < MOST_REPETITIONS) {
        repetitions = Math.ceil(repetitions * Math.min(wantedMs / ms, MOST_GROWTH));
        samples = [];
      }
    }
    return samples.sort((a, b) => a - b)[sampleCount >> 1] / repetitions;
  };

  try {
    return await entrant.measure({ gpu, hand, signal, time });
  } finally {
    hand.dispose();
    gpu.dispose();
  }
}
